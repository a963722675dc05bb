//! Use this through `tenter-sdk`.

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn settings(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let head = if arguments.is_empty() {
        r#"#[derive(::tenter_sdk::serde::Deserialize)]
           #[serde(crate = "::tenter_sdk::serde", rename_all = "kebab-case", deny_unknown_fields)]"#
    } else {
        r#"compile_error!("`settings` takes no arguments; put `#[serde(...)]` below it");"#
    };
    let mut tokens: TokenStream = head.parse().expect("both heads are valid Rust");
    tokens.extend(item);
    tokens
}
