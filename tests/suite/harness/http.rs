//! A loopback HTTP server for a test to script.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
};

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    /// With lower-case names.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

pub fn response(status: u16, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Vec<u8> {
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head =
        format!("HTTP/1.1 {status} -\r\n{headers}content-length: {}\r\nconnection: close\r\n\r\n", body.as_ref().len());
    [head.as_bytes(), body.as_ref()].concat()
}

/// Returns its `host:port`. An empty answer drops the connection.
pub fn serve(answer: impl Fn(Request) -> Vec<u8> + Send + Sync + 'static) -> String {
    let (listener, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(answer));
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let answer = answer.clone();
            std::thread::spawn(move || read(&stream).map(|request| stream.write_all(&answer(request))));
        }
    });
    address
}

/// A port for a program that binds it later. The two ports after it are free as well, for kube-apiserver's etcd.
///
/// The ports are below 32768, because the kernel may give any higher one to an outgoing connection in the meantime.
pub fn free_port() -> u16 {
    let listen = |port: u16| TcpListener::bind(("127.0.0.1", port)).ok();
    let claim = |first: u16| {
        let guard = listen(first + 3)?;
        (first..first + 3).all(|port| listen(port).is_some()).then_some((first, guard))
    };
    let (first, guard) = (20_000..32_000).step_by(4).find_map(claim).expect("no free ports");
    // The fourth port stays bound until the run ends, so that no other test or run chooses the same three.
    std::mem::forget(guard);
    first
}

fn read(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    // A TLS greeting holds no line to wait for.
    reader.fill_buf().ok()?.first().filter(|byte| byte.is_ascii_uppercase())?;
    let lines: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut words = lines.first()?.split(' ').map(str::to_owned);
    let headers =
        lines.iter().filter_map(|line| line.split_once(": ")).map(|(name, value)| (name.to_lowercase(), value.into()));
    let mut request =
        Request { method: words.next()?, path: words.next()?, headers: headers.collect(), body: Vec::new() };
    request.body = vec![0; request.header("content-length").parse().unwrap_or(0)];
    reader.read_exact(&mut request.body).ok()?;
    Some(request)
}

impl Request {
    pub fn header(&self, name: &str) -> &str {
        self.headers.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value)
    }
}
