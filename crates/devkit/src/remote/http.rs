//! Requests of bounded size and time. No error names a URL: after a redirect it is often a signed one.

use std::io::Read;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use ureq::http::header::{AUTHORIZATION, HeaderName, LOCATION, RETRY_AFTER};
use ureq::http::{self, Method, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, Body, Timeout};
use url::Url;

use super::proxy;
use super::resolver::Resolver;
use tenter_core::disk::MEGABYTE;
use tenter_core::guest::is_loopback;

/// For a whole transfer, however steadily it trickles.
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// How long a server may stay silent.
const TIMEOUT: Duration = Duration::from_secs(30);
const REDIRECT_LIMIT: usize = 10;
/// The seconds before each further try, unless the server names a time.
const PAUSES: [u64; 3] = [1, 2, 4];
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Serves one transfer.
pub struct Client {
    agent: Agent,
    deadline: Instant,
    /// The address that the user gave is on this machine.
    is_local: bool,
}

#[derive(Clone)]
pub struct Request<'a> {
    pub method: Method,
    pub url: Url,
    pub header: Option<(HeaderName, &'a str)>,
    /// It is not sent on to another origin.
    pub authorization: Option<&'a str>,
    pub body: &'a [u8],
}

impl Request<'_> {
    pub fn new(method: Method, url: Url) -> Self {
        Self { method, url, header: None, authorization: None, body: &[] }
    }
}

pub struct Response {
    /// Where it came from, after any redirect.
    pub url: Url,
    inner: http::Response<Body>,
}

impl Client {
    pub fn new(origin: &Url) -> Self {
        #[expect(deprecated, reason = "ring has no post-quantum key exchange; the pin vouches for what is downloaded")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(std::sync::Arc::new(provider));
        let config = Agent::config_builder()
            .user_agent(concat!("tenter/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .proxy(None)
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_resolve(Some(TIMEOUT))
            .timeout_connect(Some(TIMEOUT));
        let agent = Agent::with_parts(config.build(), DefaultConnector::new(), Resolver);
        Self { agent, deadline: Instant::now() + TIME_LIMIT, is_local: is_loopback(origin) }
    }

    /// Whether a server may send the client there.
    pub fn may_visit(&self, url: &Url) -> bool {
        url.scheme() == "https" || (url.scheme() == "http" && self.is_local && is_loopback(url))
    }

    /// Follows redirects, and waits for a server that is busy.
    pub fn send(&self, mut request: Request<'_>) -> Result<Response> {
        for _ in 0..=REDIRECT_LIMIT {
            let response = self.send_patiently(&request)?;
            let is_redirect = match response.status().as_u16() {
                301 | 302 | 307 | 308 => true,
                303 => request.method == Method::GET,
                _ => false,
            };
            if !is_redirect {
                return Ok(response);
            }
            let next = response.location()?;
            ensure!(self.may_visit(&next), "the server redirects to plain HTTP");
            if next.origin() != request.url.origin() {
                request.authorization = None;
            }
            request.url = next;
        }
        bail!("too many redirects")
    }

    fn send_patiently(&self, request: &Request<'_>) -> Result<Response> {
        for usual in PAUSES.map(Duration::from_secs) {
            let response = self.send_once(request)?;
            let status = response.status();
            if !matches!(status.as_u16(), 429 | 502..=504) {
                return Ok(response);
            }
            let pause = response.retry_after().unwrap_or(usual);
            ensure!(
                pause <= LONGEST_PAUSE && Instant::now() + pause < self.deadline,
                "the server answered {status}, and asks for a wait of {} s; try again after that",
                pause.as_secs()
            );
            std::thread::sleep(pause);
        }
        self.send_once(request)
    }

    fn send_once(&self, request: &Request<'_>) -> Result<Response> {
        let mut url = request.url.clone();
        url.set_fragment(None);
        let mut builder = http::Request::builder().method(request.method.clone()).uri(url.as_str());
        for (name, value) in
            request.header.clone().into_iter().chain(request.authorization.map(|it| (AUTHORIZATION, it)))
        {
            builder = builder.header(name, value);
        }
        let inner = if request.method == Method::GET {
            self.run(builder.body(())?, &url, Some(TIMEOUT))?
        } else {
            // A registry may take long to store an upload.
            self.run(builder.body(request.body)?, &url, None)?
        };
        Ok(Response { url, inner })
    }

    fn run(
        &self,
        request: http::Request<impl ureq::AsSendBody>,
        url: &Url,
        timeout: Option<Duration>,
    ) -> Result<http::Response<Body>> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let config = self.agent.configure_request(request).proxy(proxy::for_url(url)?);
        self.agent.run(config.timeout_global(Some(left)).timeout_per_read(timeout).build()).map_err(explain)
    }
}

impl Response {
    pub fn status(&self) -> StatusCode {
        self.inner.status()
    }

    pub fn headers(&self, name: HeaderName) -> impl Iterator<Item = &str> {
        self.inner.headers().get_all(name).into_iter().filter_map(|value| str::from_utf8(value.as_bytes()).ok())
    }

    /// The header may be relative.
    pub fn location(&self) -> Result<Url> {
        let location = self.headers(LOCATION).next().and_then(|location| self.url.join(location).ok());
        location.with_context(|| format!("the server answered {} with no valid Location", self.status()))
    }

    fn retry_after(&self) -> Option<Duration> {
        let text = self.headers(RETRY_AFTER).next()?.trim();
        match text.parse() {
            Ok(seconds) => Some(Duration::from_secs(seconds)),
            Err(_) => Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default()),
        }
    }

    pub fn read(self, limit: u64) -> Result<Vec<u8>> {
        let check = |size: u64| {
            ensure!(size <= limit, "it is larger than the limit of {} MB", limit / MEGABYTE);
            Ok(())
        };
        let (body, mut bytes) = (self.inner.into_body(), Vec::new());
        check(body.content_length().unwrap_or_default())?;
        body.into_reader().take(limit + 1).read_to_end(&mut bytes).map_err(|error| explain(error.into()))?;
        check(bytes.len() as u64)?;
        Ok(bytes)
    }
}

fn explain(error: ureq::Error) -> Error {
    match error {
        ureq::Error::Timeout(Timeout::Global) => anyhow!("it took longer than the limit of {} s", TIME_LIMIT.as_secs()),
        ureq::Error::Timeout(_) => anyhow!("there was no answer for {} s", TIMEOUT.as_secs()),
        ureq::Error::BadUri(_) => anyhow!("the server leads to an address that is not valid"),
        ureq::Error::Io(error) => error.into(),
        other => other.into(),
    }
}
