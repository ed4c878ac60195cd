//! Putting the items of an object on one line, in columns, or one to a line.

use unicode_width::UnicodeWidthStr;

use super::Inspector;
use crate::prelude::*;

/// A shorter list is never put in columns.
const FEWEST_IN_COLUMNS: usize = 7;
const MOST_COLUMNS: usize = 15;

/// How much taller than wide a character is, which makes a block of columns about square.
const CHARACTER_ASPECT: f64 = 2.5;
const SEPARATOR: &str = ", ";

#[derive(Clone, Copy)]
pub(super) enum Style {
    Date,
    Null,
    Number,
    RegExp,
    Special,
    String,
    Undefined,
}

impl Style {
    pub fn of(primitive: Value) -> Self {
        match primitive.unpack() {
            Unpacked::Undefined => Style::Undefined,
            Unpacked::Null => Style::Null,
            Unpacked::String(_) | Unpacked::Symbol(_) => Style::String,
            _ => Style::Number,
        }
    }
}

pub(super) struct Block {
    /// The summary of a function, an error or the like.
    pub base: String,
    pub open: String,
    pub close: char,
    pub has_contents: bool,
    pub is_list: bool,
    pub holds_numbers: bool,
    /// Whether the last item tells how many are left out.
    pub is_cut: bool,
}

impl Block {
    pub fn braces(prefix: String, has_contents: bool) -> Self {
        Block {
            base: String::new(),
            open: prefix + "{",
            close: '}',
            has_contents,
            is_list: false,
            holds_numbers: false,
            is_cut: false,
        }
    }
}

impl super::InspectOptions {
    pub(super) fn paint(&self, style: Style, text: &str) -> String {
        let (start, end) = match style {
            _ if !self.colors => return text.to_owned(),
            Style::Date => (35, 39),
            Style::Null => (1, 22),
            Style::Number => (33, 39),
            Style::RegExp => (31, 39),
            Style::Special => (36, 39),
            Style::String => (32, 39),
            Style::Undefined => (90, 39),
        };
        format!("\x1b[{start}m{text}\x1b[{end}m")
    }
}

impl Inspector<'_> {
    pub(super) fn paint(&self, style: Style, text: &str) -> String {
        self.options.paint(style, text)
    }

    pub(super) fn indent(&self, text: &str) -> String {
        text.replace('\n', &format!("\n{:1$}", "", self.indentation))
    }

    pub(super) fn enclose(&self, block: &Block, items: Vec<String>, level: usize) -> String {
        let base = if block.base.is_empty() { String::new() } else { format!("{} ", block.base) };
        let rows = (block.is_list && self.options.compact > 0).then(|| self.in_columns(block, &items)).flatten();
        if rows.is_none() && self.latest_level - level < self.options.compact && self.fits_one_line(block, &items) {
            return format!("{base}{} {} {}", block.open, items.join(SEPARATOR), block.close);
        }
        let margin = format!("\n{:1$}", "", self.indentation);
        format!(
            "{base}{}{margin}  {}{margin}{}",
            block.open,
            rows.unwrap_or(items).join(&format!(",{margin}  ")),
            block.close
        )
    }

    fn fits_one_line(&self, block: &Block, items: &[String]) -> bool {
        const SLACK: usize = 10;
        let start = self.indentation + block.open.len() + block.base.len() + SLACK;
        let length = |item: &String| {
            visible_parts(item).map(|part| part.encode_utf16().count()).sum::<usize>() + SEPARATOR.len()
        };
        start + items.iter().map(length).sum::<usize>() <= self.options.break_length
            && !items.iter().chain([&block.base]).any(|item| item.contains('\n'))
    }

    /// The rows of a long list of short items of similar width.
    fn in_columns(&self, block: &Block, all: &[String]) -> Option<Vec<String>> {
        let (items, remark) = all.split_at(all.len() - usize::from(block.is_cut));
        let widths: Vec<usize> = items.iter().map(|item| visible_parts(item).map(str::width).sum()).collect();
        let columns = self.column_count(&widths, all.len()).filter(|&columns| columns > 1)?;
        let widest: Vec<_> = (0..columns)
            .map(|column| widths.iter().skip(column).step_by(columns).max().copied().unwrap_or(0))
            .collect();
        let row = |(items, widths): (&[String], &[usize])| {
            let mut row = String::new();
            for (column, item) in items.iter().enumerate() {
                let (padding, is_last) = (" ".repeat(widest[column] - widths[column]), column + 1 == items.len());
                let parts: [&str; 3] = match (block.holds_numbers, is_last) {
                    (true, _) => [&padding, item, if is_last { "" } else { SEPARATOR }],
                    (false, false) => [item, SEPARATOR, &padding],
                    (false, true) => [item, "", ""],
                };
                row.extend(parts);
            }
            row
        };
        Some(items.chunks(columns).zip(widths.chunks(columns)).map(row).chain(remark.iter().cloned()).collect())
    }

    fn column_count(&self, widths: &[usize], item_count: usize) -> Option<usize> {
        let longest = *widths.iter().max().filter(|_| item_count >= FEWEST_IN_COLUMNS)?;
        let (cell, total) =
            (longest + SEPARATOR.len(), widths.iter().map(|width| width + SEPARATOR.len()).sum::<usize>());
        if cell * 3 + self.indentation >= self.options.break_length || (total <= 5 * cell && longest > 6) {
            return None;
        }
        let unevenness = (cell as f64 - total as f64 / item_count as f64).sqrt();
        let typical = (cell as f64 - 3.0 - unevenness).max(1.0);
        let square = ((CHARACTER_ASPECT * typical * widths.len() as f64).sqrt() / typical).round() as usize;
        Some(
            square
                .min((self.options.break_length - self.indentation) / cell)
                .min(self.options.compact.saturating_mul(4))
                .min(MOST_COLUMNS),
        )
    }
}

/// The text between the codes of colours.
fn visible_parts(text: &str) -> impl Iterator<Item = &str> {
    text.split("\x1b[")
        .enumerate()
        .map(|(index, part)| if index == 0 { part } else { part.split_once('m').map_or(part, |(_, rest)| rest) })
}
