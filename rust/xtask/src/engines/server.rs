//! As much of HTTP as one page on this machine needs. Each connection has a thread and carries one request, so that
//! none can hold up another.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

/// Its media type, and its bytes.
pub type Response = (&'static str, Vec<u8>);

/// It takes no more requests once it is dropped.
pub struct Server {
    pub address: SocketAddr,
    is_closed: Arc<AtomicBool>,
}

impl Server {
    /// `answer` gets the path without its first slash, and the request's body. None is "not found".
    pub fn start(answer: impl Fn(&str, String) -> Option<Response> + Send + Sync + 'static) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let server = Self { address: listener.local_addr()?, is_closed: Arc::default() };
        let (answer, is_closed) = (Arc::new(answer), server.is_closed.clone());
        thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !is_closed.load(Ordering::Acquire)).flatten() {
                let answer = answer.clone();
                // The page says so itself if it misses an answer.
                thread::spawn(move || drop(serve(stream, &*answer)));
            }
        });
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::Release);
        // The listener looks at that when the next connection comes.
        let _ = TcpStream::connect(self.address);
    }
}

fn serve(mut stream: TcpStream, answer: &impl Fn(&str, String) -> Option<Response>) -> io::Result<()> {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)?.strip_prefix('/')) else { return Ok(()) };
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    let (status, (kind, bytes)) = match answer(path, io::read_to_string(reader.take(length.unwrap_or(0)))?) {
        Some(response) => ("200 OK", response),
        None => ("404 Not Found", ("text/plain", Vec::new())),
    };
    let length = bytes.len();
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    stream.set_nodelay(true)?;
    stream.write_all(head.as_bytes())?;
    stream.write_all(&bytes)
}
