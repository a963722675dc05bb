//! A web server on loopback that serves what it is given, and takes uploads as a registry does.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::sha256;

/// `ann:hunter2`.
pub const LOGIN: &str = "YW5uOmh1bnRlcjI=";

#[derive(Default)]
pub struct Site {
    pub files: HashMap<String, Vec<u8>>,
    /// Whole responses, by path.
    pub raw: HashMap<String, Vec<u8>>,
    /// Whole responses that are given once each, in order, to the first request whose method and target start so.
    pub once: Vec<(&'static str, Vec<u8>)>,
    /// Each request's method and target.
    pub requests: Vec<String>,
    /// Each request's `Authorization`, and when it came.
    pub authorizations: Vec<String>,
    pub times: Vec<Instant>,
    /// Demands a bearer token, which `/token` gives for [`LOGIN`].
    pub is_private: bool,
}

pub struct Server {
    pub host: String,
    site: Arc<Mutex<Site>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { host: listener.local_addr().unwrap().to_string(), site: Arc::default() };
        let site = server.site.clone();
        // A client may hang up on an answer that it refuses.
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(serve(&stream, &site))));
        server
    }

    pub fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock().unwrap()
    }

    pub fn answer_once(&self, request: &'static str, status: u16, header: &str) {
        self.site().once.push((request, response(status, &format!("{header}\r\n"), b"")));
    }

    /// Returns the file's address.
    pub fn offer(&self, path: &str, bytes: impl Into<Vec<u8>>) -> String {
        self.site().files.insert(path.into(), bytes.into());
        format!("http://{}{path}", self.host)
    }
}

fn serve(mut stream: &TcpStream, site: &Mutex<Site>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
    let mut body = vec![0; header("content-length: ").parse().unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let Some((request, _)) = head.first().and_then(|line| line.rsplit_once(' ')) else { return Ok(()) };
    let answer = site.lock().unwrap().answer(request, header("host: "), header("authorization: "), body);
    // Under wine, writing to a client that has hung up never ends.
    stream.set_write_timeout(Some(Duration::from_secs(10)))?;
    stream.write_all(&answer)
}

impl Site {
    fn answer(&mut self, request: &str, host: &str, authorization: &str, body: Vec<u8>) -> Vec<u8> {
        self.requests.push(request.into());
        self.authorizations.push(authorization.into());
        self.times.push(Instant::now());
        if let Some(index) = self.once.iter().position(|(start, _)| request.starts_with(start)) {
            return self.once.remove(index).1;
        }
        let (method, target) = request.split_once(' ').unwrap();
        let path = target.split('?').next().unwrap();
        if path == "/token" && authorization == format!("Basic {LOGIN}") {
            return response(200, "", br#"{"token":"pass"}"#);
        }
        if self.is_private && authorization != "Bearer pass" {
            let challenge = format!("www-authenticate: Bearer realm=\"http://{host}/token\"\r\n");
            return response(401, &challenge, format!("not {authorization}").as_bytes());
        }
        let location = format!("location: {path}\r\n");
        match (method, self.raw.get(path), self.files.get(path)) {
            (_, Some(raw), _) => raw.clone(),
            ("GET", _, Some(file)) => response(200, "", file),
            ("POST", ..) => response(202, &location, b""),
            ("PUT", ..) => {
                let folder = path.trim_end_matches("/uploads/");
                let folder = folder.split_inclusive("/manifests").next().unwrap();
                self.files.insert(format!("{folder}/sha256:{}", sha256(&body)), body.clone());
                self.files.insert(path.into(), body);
                response(201, &location, b"")
            }
            _ => response(404, "", b""),
        }
    }
}

pub fn response(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n", body.len());
    [head.as_bytes(), body].concat()
}
