//! Lines of text from UTF-8, or UTF-16 with a byte-order mark, ended by LF, CRLF or CR.

use std::io::{self, BufRead, BufReader, Read};
use std::mem::{replace, take};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use encoding_rs_io::DecodeReaderBytes;

use super::source::{ReadLimits, Source};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::limits::LINE_BYTES;

const CHUNK_BYTES: usize = 1 << 16;

/// From 1.
pub type LineNumber = u64;

#[derive(Debug)]
pub struct Line {
    pub number: LineNumber,
    /// An error here concerns this line alone.
    pub text: Result<String>,
}

/// Called before each read that may have to wait.
pub type BeforeWaiting<'a> = &'a mut dyn FnMut() -> Result<()>;

pub struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    /// `None` until the first read.
    is_utf16: Option<bool>,
    name: PathBuf,
    limits: Rc<ReadLimits>,
    number: LineNumber,
    /// The start of the next line.
    partial: Vec<u8>,
    after_cr: bool,
    /// Whether the rest of a line that was too long is being skipped.
    in_long_line: bool,
    at_end: bool,
}

impl<'a> Lines<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, most_bytes: u64) -> Result<Self> {
        let source = Source::open(path, most_bytes)?;
        let (name, limits) = (source.name.clone(), Rc::clone(&source.limits));
        Ok(Self { name, limits, ..Self::new(Box::new(source)) })
    }

    /// Reads bytes that are all there already.
    pub fn new(source: Box<dyn Read + 'a>) -> Self {
        Self {
            reader: BufReader::with_capacity(CHUNK_BYTES, source),
            is_utf16: None,
            name: "input".into(),
            limits: Rc::default(),
            number: 0,
            partial: Vec::new(),
            after_cr: false,
            in_long_line: false,
            at_end: false,
        }
    }

    /// Makes reading stop when the budget ends, also while it waits for a pipe.
    pub fn within(self, budget: &Budget) -> Self {
        self.limits.budget.get_or_init(|| budget.clone());
        self
    }

    /// The file and the line, for messages.
    pub fn place(&self, line: LineNumber) -> String {
        format!("{}, line {line}", self.name.display())
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn next(&mut self, before_waiting: BeforeWaiting<'_>) -> Result<Option<Line>> {
        while !self.at_end {
            if self.reader.buffer().is_empty() {
                before_waiting()?;
                self.fill()?;
            }
            let chunk = self.reader.buffer();
            if take(&mut self.after_cr) && chunk.starts_with(b"\n") {
                self.reader.consume(1);
                continue;
            }
            let ending = chunk.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = ending.unwrap_or(chunk.len());
            self.after_cr = chunk.get(length) == Some(&b'\r');
            let was_skipped = self.in_long_line;
            if !was_skipped {
                self.partial.extend_from_slice(&chunk[..length]);
            }
            self.reader.consume(length + usize::from(ending.is_some()));
            self.in_long_line = ending.is_none() && (was_skipped || self.is_too_long());
            if !was_skipped && (ending.is_some() || self.in_long_line) {
                return Ok(Some(self.finish_line()));
            }
        }
        Ok((!self.partial.is_empty()).then(|| self.finish_line()))
    }

    /// Like [`next`](Self::next), but also `None` if a pipe does not bring the line in this time.
    pub fn next_within(&mut self, time: Duration) -> Result<Option<Line>> {
        self.limits.deadline.set(Some(Instant::now() + time));
        let line = self.next(&mut || Ok(()));
        self.limits.deadline.set(None);
        match line {
            Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::TimedOut => Ok(None),
            line => line,
        }
    }

    /// All the bytes at once, for a format in which lines mean nothing.
    pub(super) fn whole_bytes(&mut self, budget: &Budget) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while !self.at_end {
            self.fill()?;
            bytes.extend_from_slice(self.reader.buffer());
            self.reader.consume(self.reader.buffer().len());
            budget.fits(ByteSize(bytes.len() as u64))?;
        }
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    fn fill(&mut self) -> Result<()> {
        let first = match self.reader.fill_buf() {
            Ok(bytes) => bytes.first().copied(),
            Err(error) => return Err(error.downcast().unwrap_or_else(Error::io(&self.name))),
        };
        self.at_end = first.is_none();
        // The decoder waits for three bytes, which a bot that sent `5\n` would not send. So it gets
        // only text that starts like UTF-16's byte-order mark.
        if self.is_utf16.is_none() && *self.is_utf16.insert(matches!(first, Some(0xfe | 0xff))) {
            let bytes = replace(&mut self.reader, BufReader::new(Box::new(io::empty())));
            self.reader = BufReader::new(Box::new(DecodeReaderBytes::new(bytes)));
            return self.fill();
        }
        Ok(())
    }

    fn is_too_long(&self) -> bool {
        self.partial.len() > LINE_BYTES
    }

    fn finish_line(&mut self) -> Line {
        self.number += 1;
        let (is_too_long, bytes) = (self.is_too_long(), take(&mut self.partial));
        let text = if is_too_long {
            Err(Error::input(format!("the line is longer than the limit of {LINE_BYTES} bytes")))
        } else {
            self.checked_text(bytes)
        };
        Line { number: self.number, text }
    }

    pub(super) fn checked_text(&self, bytes: Vec<u8>) -> Result<String> {
        // The decoder writes U+FFFD for broken UTF-16.
        let is_broken = |text: &String| {
            text.contains('\0') || self.is_utf16 == Some(true) && text.contains('\u{fffd}')
        };
        let text = String::from_utf8(bytes).ok().filter(|text| !is_broken(text));
        let mut text = text.ok_or_else(|| {
            Error::input(
                "this is not UTF-8 text, nor UTF-16 with a byte-order mark; save the file as \
                UTF-8 (\"CSV UTF-8\")",
            )
        })?;
        // On any line, since files that were joined keep their byte-order marks.
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(text)
    }
}
