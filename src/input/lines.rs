//! Lines of text from UTF-8 or UTF-16, ended by LF, CRLF or CR, in bounded memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::limits::LINE_BYTES;

/// From 1.
pub type LineNumber = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

impl Encoding {
    fn unit_bytes(self) -> usize {
        if self == Self::Utf8 { 1 } else { 2 }
    }

    fn unit(self, bytes: &[u8]) -> u16 {
        match (self, bytes) {
            (Self::Utf16 { big_endian: true }, &[high, low]) | (_, &[low, high]) => {
                u16::from_be_bytes([high, low])
            }
            (Self::Utf8, &[byte]) => byte.into(),
            // Half a unit, at the end of a file: a lone surrogate fails to decode, as it should.
            _ => 0xd800,
        }
    }

    fn decode(self, bytes: &[u8]) -> Result<String> {
        let text = match self {
            Self::Utf8 => str::from_utf8(bytes).ok().map(str::to_owned),
            Self::Utf16 { .. } => char::decode_utf16(bytes.chunks(2).map(|unit| self.unit(unit)))
                .map(Result::ok)
                .collect(),
        };
        let mut text = text.filter(|text| !text.contains('\0')).ok_or_else(|| {
            Error::input("this is not UTF-8 or UTF-16 text; save the file as UTF-8 (\"CSV UTF-8\")")
        })?;
        // On any line, since files that were joined keep their byte-order marks.
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(text)
    }
}

#[derive(Debug)]
pub struct Line {
    pub number: LineNumber,
    /// An error here concerns this line alone.
    pub text: Result<String>,
}

/// Called before each read that may have to wait.
pub type BeforeWaiting<'a> = &'a mut dyn FnMut() -> Result<()>;

pub struct Lines<'a> {
    source: Box<dyn Read + 'a>,
    name: PathBuf,
    /// Whether reading ahead can never keep a writer waiting for its reply.
    pub is_regular_file: bool,
    most_bytes: u64,
    bytes_read: u64,
    encoding: Option<Encoding>,
    /// What has been read; the part before `start` has been used.
    buffer: Vec<u8>,
    start: usize,
    at_end: bool,
    number: LineNumber,
    after_cr: bool,
    in_long_line: bool,
}

impl<'a> Lines<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, most_bytes: u64) -> Result<Self> {
        let (source, name, metadata): (Box<dyn Read>, _, _) = if path == "-" {
            let metadata = same_file::Handle::stdin().and_then(|stdin| stdin.as_file().metadata());
            (Box::new(io::stdin()), "standard input".as_ref(), metadata.ok())
        } else {
            let file = File::open(path).map_err(Error::io(path))?;
            let metadata = file.metadata().ok();
            (Box::new(file), path, metadata)
        };
        let size = metadata.filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        let lines = Self {
            name: name.to_owned(),
            most_bytes,
            is_regular_file: size.is_some(),
            ..Self::new(source)
        };
        lines.check_size(size.unwrap_or(0)).map(|()| lines)
    }

    /// Reads bytes that are all there already.
    pub fn new(source: Box<dyn Read + 'a>) -> Self {
        Self {
            source,
            name: "input".into(),
            is_regular_file: true,
            most_bytes: u64::MAX,
            bytes_read: 0,
            encoding: None,
            buffer: Vec::new(),
            start: 0,
            at_end: false,
            number: 0,
            after_cr: false,
            in_long_line: false,
        }
    }

    /// The file and the line, for messages.
    pub fn place(&self, line: LineNumber) -> String {
        format!("{}, line {line}", self.name.display())
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    fn check_size(&self, bytes: u64) -> Result<()> {
        match bytes > self.most_bytes {
            true => Err(Error::input(format!(
                "{} is larger than the limit of {} bytes",
                self.name.display(),
                self.most_bytes
            ))),
            false => Ok(()),
        }
    }

    fn fill(&mut self, before_waiting: BeforeWaiting<'_>) -> Result<()> {
        before_waiting()?;
        self.buffer.drain(..std::mem::take(&mut self.start));
        let mut chunk = [0; 1 << 16];
        let count = loop {
            match self.source.read(&mut chunk) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                other => break other.map_err(Error::io(&self.name))?,
            }
        };
        self.buffer.extend_from_slice(&chunk[..count]);
        self.at_end = count == 0;
        self.bytes_read += count as u64;
        self.check_size(self.bytes_read)
    }

    fn encoding(&mut self, before_waiting: BeforeWaiting<'_>) -> Result<Encoding> {
        while self.encoding.is_none() && self.buffer.len() < 2 && !self.at_end {
            self.fill(before_waiting)?;
        }
        // Without a byte-order mark, UTF-16 still shows in the zero byte of its first character.
        Ok(*self.encoding.get_or_insert(match self.buffer[..] {
            [0xff, 0xfe, ..] | [1..0x80, 0, ..] => Encoding::Utf16 { big_endian: false },
            [0xfe, 0xff, ..] | [0, 1..0x80, ..] => Encoding::Utf16 { big_endian: true },
            _ => Encoding::Utf8,
        }))
    }

    pub fn next(&mut self, before_waiting: BeforeWaiting<'_>) -> Result<Option<Line>> {
        let encoding = self.encoding(before_waiting)?;
        let width = encoding.unit_bytes();
        let mut length = 0;
        loop {
            let mut units = self.buffer[self.start + length..]
                .chunks_exact(width)
                .map(|unit| encoding.unit(unit));
            let mut ending = None;
            length += width
                * units
                    .by_ref()
                    .take_while(|&unit| !matches!(*ending.insert(unit), 0x0a | 0x0d))
                    .count();
            let ending = ending.filter(|unit| matches!(unit, 0x0a | 0x0d));
            if ending.is_none() && self.at_end {
                length = self.buffer.len() - self.start;
            } else if ending.is_none() && length <= width * LINE_BYTES {
                self.fill(before_waiting)?;
                continue;
            }
            let bytes = self.start..self.start + length;
            self.start = bytes.end + if ending.is_some() { width } else { 0 };
            let is_lf_of_crlf = std::mem::replace(&mut self.after_cr, ending == Some(0x0d))
                && ending == Some(0x0a)
                && length == 0;
            let is_rest_of_long_line = std::mem::replace(&mut self.in_long_line, ending.is_none());
            if ending.is_none() && length == 0 {
                return Ok(None);
            }
            if !is_lf_of_crlf && !is_rest_of_long_line {
                self.number += 1;
                let too_long = || {
                    Error::input(format!("the line is longer than the limit of {LINE_BYTES} bytes"))
                };
                let text = if length > width * LINE_BYTES {
                    Err(too_long())
                } else {
                    encoding.decode(&self.buffer[bytes])
                };
                return Ok(Some(Line { number: self.number, text }));
            }
            length = 0;
        }
    }
}
