//! Closer looks at what a rule's conditions found. Each says whether the call prints a credential.

use common::words::listed;
use tenter_sdk::prelude::*;
use tenter_secrets::variables::{self, is_name_letter};

pub type Judge = fn(&Invocation) -> bool;

/// `--query` picks fields from a cloud's answer.
pub fn unless_query_is_plain(call: &Invocation) -> bool {
    let field = call.value("--query").and_then(|query| query.rsplit('.').next());
    let plain = "arn id name keyname version versionid expir* *date tenant subscription account";
    !field.is_some_and(|field| listed(plain, &field.to_ascii_lowercase()))
}

/// The last operand is the setting's name, where a call that sets one ends with its value.
pub fn gets_secret_setting(call: &Invocation) -> bool {
    let mut operands = call.operands.iter().rev().filter(|operand| operand.word.literal);
    let name = |operand: &tenter_sdk::Operand| {
        operand.word.text.rsplit(|it| !is_name_letter(it)).next().is_some_and(variables::is_secret)
    };
    let sets =
        call.program == "git" && (call.has("--unset") || call.operand_texts().filter(|it| *it != "get").count() > 1);
    !sets && operands.any(name)
}

/// It lists all settings, or gets one that is secret.
pub fn lists_settings(call: &Invocation) -> bool {
    let own = call.operands.iter().filter(|operand| operand.follows.is_none()).map(|operand| &*operand.word.text);
    let mut names =
        own.skip_while(|word| listed("config config:get variables secrets env:get get list", word)).peekable();
    names.peek().is_none() || names.any(variables::is_secret)
}

/// For `kubectl get`, which shows only names unless it is given a format.
pub fn shows_secret_data(call: &Invocation) -> bool {
    let is_secret =
        |resource: &str| listed("secret secrets secret/* secrets/* secrets.v1", &resource.to_ascii_lowercase());
    let mut operands = call.operand_texts();
    let gets_secret = operands.next().is_some_and(|kinds| kinds.split(',').any(is_secret))
        || operands.any(|operand| operand.contains('/') && is_secret(operand));
    let format = call.value("--template").or(call.value("--output")).unwrap_or_default();
    // A template that ranges over the data, and never uses the value's variable, lists the keys.
    let lists_keys = format.contains("range $k") && format.matches("$v").count() == 1;
    gets_secret && (listed("yaml json jsonpath={} jsonpath={.}", format) || (format.contains(".data") && !lists_keys))
}
