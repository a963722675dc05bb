//! Requests to one registry, logged in as it demands.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};
use http_auth::ChallengeParser;
use serde_json::Value;
use ureq::http::header::WWW_AUTHENTICATE;
use ureq::http::{Method, StatusCode};
use url::{Origin, Url};

use super::credentials::Credentials;
use super::http::{Client, Request, Response};
use super::reference::Reference;
use tenter_core::disk::MEGABYTE;

pub struct Session {
    client: Client,
    /// Only this origin gets the credentials, and may name a token server.
    origin: Origin,
    registry: String,
    credentials: Credentials,
    /// What a token is asked for when a challenge names no scope.
    scope: String,
    /// The value of an `Authorization` header.
    bearer: Option<String>,
}

/// Where to get a token, and for what.
struct Challenge {
    realm: String,
    service: Option<String>,
    scope: Option<String>,
}

impl Session {
    /// `actions` is `pull` or `pull,push`.
    pub fn open(reference: &Reference, actions: &str, home: &Path) -> Result<Self> {
        let mut session = Self {
            client: Client::new(&reference.api),
            origin: reference.api.origin(),
            registry: reference.registry.clone(),
            credentials: Credentials::find(reference.host(), home),
            scope: format!("repository:{}:{actions}", reference.repository),
            bearer: None,
        };
        // Some registries challenge only here, and hide a private repository behind a 404.
        let greeting = session.client.send(Request::new(Method::GET, reference.api.clone()))?;
        if let Some(challenge) = session.challenge_in(&greeting) {
            // This challenge is about no repository, so its scope is at best an example.
            session.log_in(&Challenge { scope: None, ..challenge })?;
        }
        Ok(session)
    }

    /// Any request may be challenged: it may need a wider scope, or the token may have expired.
    pub fn send(&mut self, request: &Request<'_>) -> Result<Response> {
        ensure!(self.client.may_visit(&request.url), "the registry redirects to plain HTTP");
        let mut response = self.send_as_logged_in(request)?;
        if let Some(challenge) = self.challenge_in(&response) {
            self.log_in(&challenge)?;
            response = self.send_as_logged_in(request)?;
        }
        if is_refusal(&response) && response.url.origin() == self.origin {
            return Err(self.refusal());
        }
        Ok(response)
    }

    fn send_as_logged_in(&self, request: &Request<'_>) -> Result<Response> {
        let mut request = request.clone();
        if request.url.origin() == self.origin {
            request.authorization = self.bearer.as_deref().or(self.credentials.authorization());
        }
        self.client.send(request)
    }

    fn challenge_in(&self, response: &Response) -> Option<Challenge> {
        if !is_refusal(response) || response.url.origin() != self.origin {
            return None;
        }
        let mut offered = response.headers(WWW_AUTHENTICATE).flat_map(ChallengeParser::new).flatten();
        let bearer = offered.find(|challenge| challenge.scheme.eq_ignore_ascii_case("bearer"))?;
        let parameter = |wanted: &str| {
            bearer.params.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, it)| it.to_unescaped())
        };
        Some(Challenge { realm: parameter("realm")?, service: parameter("service"), scope: parameter("scope") })
    }

    /// What the token server says is never shown, since it may quote the credential.
    fn log_in(&mut self, challenge: &Challenge) -> Result<()> {
        let mut url: Url = challenge.realm.parse().context("the registry names no valid token server")?;
        ensure!(self.client.may_visit(&url), "the registry's token server uses plain HTTP");
        let scopes = challenge.scope.as_deref().filter(|scope| !scope.is_empty()).unwrap_or(&self.scope);
        url.query_pairs_mut()
            .extend_pairs(challenge.service.iter().map(|service| ("service", service)))
            .extend_pairs(scopes.split_whitespace().map(|scope| ("scope", scope)));
        let failed = format!("the registry's token server at {} failed", url.host_str().unwrap_or_default());
        let request = Request { authorization: self.credentials.authorization(), ..Request::new(Method::GET, url) };
        let response = self.client.send(request).context(failed.clone())?;
        if is_refusal(&response) {
            return Err(self.refusal());
        }
        self.bearer = Some(format!("Bearer {}", token_in(response).context(failed)?));
        Ok(())
    }

    fn refusal(&self) -> Error {
        let what = match &self.credentials {
            Credentials::Password(_) => "the credentials that Docker has for it".to_owned(),
            Credentials::Absent => "access, and Docker has no password for it".to_owned(),
            Credentials::Unusable(why) => format!("access, and {why}"),
        };
        anyhow!("the registry refused {what}; check the name, or run `docker login {}`", self.registry)
    }
}

fn is_refusal(response: &Response) -> bool {
    matches!(response.status(), StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN)
}

fn token_in(response: Response) -> Result<String> {
    ensure!(response.status().is_success(), "it answered {}; try again later", response.status());
    let answer: Value = serde_json::from_slice(&response.read(MEGABYTE)?).unwrap_or_default();
    let mut tokens = ["token", "access_token"].into_iter().filter_map(|key| answer[key].as_str());
    tokens.find(|token| !token.is_empty()).map(str::to_owned).context("its answer holds no token")
}
