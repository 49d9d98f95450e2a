//! Lines from a stream, in bounded memory.

use std::io;

use bytes::{Bytes, BytesMut};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use transom_core::Error;

/// The least room to offer a read.
const CHUNK: usize = 8 << 10;

/// A buffer that grew past this is given back once it is empty.
const KEPT_CAPACITY: usize = 64 << 10;

/// A stream that is read by the line. Reading is safe to cancel.
#[derive(Debug)]
pub struct Lines<S> {
    stream: S,
    buffer: BytesMut,
    max_line: usize,
    /// How much of the buffer is known to hold no line ending.
    scanned: usize,
    /// The next line ending closes a line that was already reported as too long.
    skipping: bool,
    ended: bool,
}

/// What [`Lines`] has read.
#[derive(Debug)]
pub enum Line {
    /// A line that is not blank, with no byte order mark or white space around it.
    Whole(Bytes),
    /// A line past the limit. The rest of it is skipped.
    TooLong,
}

impl<S: AsyncRead + Unpin> Lines<S> {
    /// `max_line` is in bytes, and does not count the ending.
    pub fn new(stream: S, max_line: usize) -> Self {
        let buffer = BytesMut::new();
        Self { stream, buffer, max_line, scanned: 0, skipping: false, ended: false }
    }

    /// The next line, or `None` at the end. The last line needs no ending.
    pub async fn next(&mut self) -> io::Result<Option<Line>> {
        loop {
            if let Some(line) = self.split_line() {
                if std::mem::take(&mut self.skipping) {
                    continue;
                }
                if line.len() > self.max_line {
                    return Ok(Some(Line::TooLong));
                }
                let text = without_padding(&line);
                if !text.is_empty() {
                    return Ok(Some(Line::Whole(line.slice_ref(text))));
                }
            } else if self.ended {
                return Ok(None);
            } else if self.skipping || without_return(&self.buffer) > self.max_line {
                (self.buffer, self.scanned) = (BytesMut::new(), 0);
                if !std::mem::replace(&mut self.skipping, true) {
                    return Ok(Some(Line::TooLong));
                }
                self.fill().await?;
            } else {
                self.fill().await?;
            }
        }
    }

    /// Reads ahead until the peer stops sending. Stays pending if the buffer fills up first.
    pub(crate) async fn end_of_input(&mut self) -> io::Result<()> {
        while !self.ended {
            if self.room() == 0 {
                std::future::pending::<()>().await;
            }
            self.fill().await?;
        }
        Ok(())
    }

    pub(crate) async fn send(&mut self, line: &[u8]) -> io::Result<()>
    where
        S: AsyncWrite,
    {
        self.stream.write_all(line).await?;
        self.stream.flush().await
    }

    pub(crate) fn stream(&self) -> &S {
        &self.stream
    }

    fn split_line(&mut self) -> Option<Bytes> {
        let unscanned = self.buffer.get(self.scanned..).unwrap_or_default();
        let (length, ending) = match memchr::memchr(b'\n', unscanned) {
            Some(offset) => (self.scanned + offset, 1),
            None if self.ended && !self.buffer.is_empty() => (self.buffer.len(), 0),
            None => {
                self.scanned = self.buffer.len();
                return None;
            }
        };
        let mut line = self.buffer.split_to(length + ending);
        line.truncate(length);
        line.truncate(without_return(&line));
        self.scanned = 0;
        if length > KEPT_CAPACITY && self.buffer.is_empty() {
            self.buffer = BytesMut::new();
        }
        Some(line.freeze())
    }

    fn room(&self) -> usize {
        self.max_line.saturating_add("\r\n".len()).saturating_sub(self.buffer.len())
    }

    async fn fill(&mut self) -> io::Result<()> {
        let room = self.room();
        self.buffer.reserve(CHUNK.min(room));
        let read = (&mut self.stream).take(room as u64).read_buf(&mut self.buffer).await?;
        self.ended = read == 0;
        Ok(())
    }
}

/// The refusal of a request that is longer than `max_bytes`.
pub fn too_long(max_bytes: usize) -> Error {
    Error::limit(format!("the request is too long; send at most {max_bytes} bytes at a time"))
}

/// The text without white space around it, or the byte order mark that Windows shells put first.
pub(crate) fn without_padding(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii()
}

/// The length of a line, not counting a final carriage return.
fn without_return(line: &[u8]) -> usize {
    line.strip_suffix(b"\r").unwrap_or(line).len()
}
