//! Text as JavaScript measures it: every offset and column here counts UTF-16 units.

/// Where each line of a text starts.
#[derive(Debug, Clone)]
pub(crate) struct Lines {
    starts: Vec<u32>,
    pub length: u32,
}

impl Lines {
    /// Each length leaves out the one unit that ends its line.
    pub fn from_lengths(lengths: impl IntoIterator<Item = u32>) -> Self {
        let mut lines = Self { starts: Vec::new(), length: 0 };
        for length in lengths {
            let start = lines.length.saturating_add(u32::from(!lines.starts.is_empty()));
            lines.starts.push(start);
            lines.length = start.saturating_add(length);
        }
        lines
    }

    /// From 0.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset).saturating_sub(1) as u32
    }

    pub fn start(&self, line: u32) -> Option<u32> {
        self.starts.get(line as usize).copied()
    }

    /// The offset of the last unit of the line's break, or of the end of the text.
    pub fn end(&self, line: u32) -> u32 {
        self.start(line.saturating_add(1)).map_or(self.length, |next| next - 1)
    }

    /// `None` for a place that the text does not have.
    pub fn offset(&self, line: u32, column: u32) -> Option<u32> {
        self.start(line)?.checked_add(column).filter(|&offset| offset <= self.end(line))
    }

    /// The same line and column in `other`.
    pub fn carry(&self, offset: u32, other: &Self) -> Option<u32> {
        let line = self.line_of(offset);
        other.offset(line, offset - self.start(line)?)
    }
}

pub(crate) struct Text {
    units: Vec<u16>,
    pub lines: Lines,
}

const LINE_FEED: u16 = b'\n' as u16;
const RETURN: u16 = b'\r' as u16;

impl Text {
    pub fn new(text: &str) -> Self {
        let units: Vec<u16> = text.encode_utf16().collect();
        let lines = Lines::from_lengths(split_lines(&units).map(|line| line.len() as u32));
        Self { units, lines }
    }

    /// The lines of this text in a checkout whose lines end in CRLF, or else in LF.
    pub fn lines_checked_out(&self, with_returns: bool) -> Lines {
        let last = self.lines.starts.len() - 1;
        let length = |(index, line): (usize, &[u16])| {
            without_return(line).len() as u32 + u32::from(with_returns && index < last)
        };
        Lines::from_lengths(split_lines(&self.units).enumerate().map(length))
    }

    /// Without its line break.
    pub fn line_length(&self, line: u32) -> Option<u32> {
        let line = &self.units[self.lines.start(line)? as usize..self.lines.end(line) as usize];
        Some(without_return(line).len() as u32)
    }

    /// Whether `other` is this text, whatever its line breaks and byte order mark.
    pub fn is_same_as(&self, other: &str) -> bool {
        let other = other.trim_start_matches('\u{feff}').encode_utf16().filter(|&unit| unit != RETURN);
        self.units.iter().copied().filter(|&unit| unit != RETURN).eq(other)
    }

    /// Whether the offset lies inside a name, keyword or number, where no token starts or ends.
    pub fn splits_word(&self, offset: u32) -> bool {
        let is_word = |at| self.ascii(at).is_some_and(|unit| unit.is_ascii_alphanumeric() || unit == b'_');
        offset > 0 && is_word(offset - 1) && is_word(offset)
    }

    pub fn is_blank(&self, offset: u32) -> bool {
        self.ascii(offset).is_some_and(|unit| unit.is_ascii_whitespace())
    }

    fn ascii(&self, offset: u32) -> Option<u8> {
        self.units.get(offset as usize).and_then(|&unit| unit.try_into().ok())
    }
}

fn split_lines(units: &[u16]) -> impl Iterator<Item = &[u16]> {
    units.split(|unit| matches!(*unit, LINE_FEED | 0x2028 | 0x2029))
}

fn without_return(line: &[u16]) -> &[u16] {
    line.strip_suffix(&[RETURN]).unwrap_or(line)
}

/// Turns byte offsets into `text` into UTF-16 offsets.
pub(crate) fn units_before(text: &str) -> impl Fn(u32) -> u32 + use<> {
    let mut surplus = 0;
    let wide = text.char_indices().filter(|(_, it)| !it.is_ascii()).map(|(offset, it)| {
        surplus += (it.len_utf8() - it.len_utf16()) as u32;
        (offset as u32, surplus)
    });
    let wide: Vec<(u32, u32)> = wide.collect();
    move |offset| offset - wide[..wide.partition_point(|it| it.0 < offset)].last().map_or(0, |it| it.1)
}
