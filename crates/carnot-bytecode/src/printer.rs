//! Bytecode as text, for people and for snapshots.

use std::collections::{BTreeMap, BTreeSet};

use crate::operands::*;
use crate::sites::*;
use crate::{Constant, FunctionCode, FunctionInfo, Instruction, Runtime};

impl FunctionInfo {
    /// The function's bytecode, one instruction to a line. Sites show only the names that they hold.
    pub fn listing(&self) -> String {
        let title = format!("{:?} {}", self.kind, self.name);
        let Some(code) = self.code() else { return format!("{} (not compiled)\n", title.trim_end()) };
        let mut printer = Printer::new(code);
        let mut lines = vec![format!("{} ({} registers)", title.trim_end(), code.register_count)];
        for (offset, instruction) in code.instructions.iter() {
            printer.offset = offset;
            lines.extend(printer.label_line(offset));
            lines.push(format!("    {}", printer.instruction(instruction)));
        }
        lines.extend(printer.label_line(code.instructions.size()));
        for handler in &code.handlers {
            let [start, end, target] =
                [handler.covers.start, handler.covers.end, handler.target].map(|at| printer.label(at));
            lines.push(format!("catch {start}..{end} at {target} in {}", register(handler.exception)));
        }
        lines.join("\n") + "\n"
    }
}

impl FunctionInfo {
    /// As `listing`, with sizes, offsets, the lines of the source and the constant pool.
    pub fn full_listing(&self) -> String {
        let (mut brief, Some(code)) =
            (self.listing().lines().map(str::to_owned).collect::<Vec<_>>().into_iter(), self.code())
        else {
            return self.listing();
        };
        let title = brief.next().unwrap_or_default();
        let mut lines =
            vec![format!("{title}, {} parameters, {} bytes", code.parameter_count, code.instructions.size())];
        let (mut instructions, mut last_note) = (code.instructions.iter(), String::new());
        for line in brief {
            let Some((text, (offset, instruction))) =
                line.strip_prefix("    ").and_then(|text| Some((text, instructions.next()?)))
            else {
                lines.push(line);
                continue;
            };
            let note =
                (offset == 0 || instruction.has_position()).then(|| self.source.annotation(code.position_at(offset)));
            lines.extend(note.filter(|note| *note != last_note).inspect(|note| last_note.clone_from(note)));
            lines.push(format!("{offset:6}  {text}"));
        }
        lines.extend(
            code.constants.iter().enumerate().map(|(index, value)| format!("constant {index}: {}", constant(value))),
        );
        lines.join("\n") + "\n"
    }
}

pub(crate) struct Printer<'a> {
    code: &'a FunctionCode,
    /// The offsets that something refers to, in order.
    labels: Vec<u32>,
    sites: BTreeMap<u32, Site>,
    /// The offset of the instruction being printed.
    offset: u32,
}

impl<'a> Printer<'a> {
    fn new(code: &'a FunctionCode) -> Self {
        let mut labels = BTreeSet::new();
        for (offset, instruction) in code.instructions.iter() {
            instruction.roles(|role| {
                if let Role::JumpsBy(Label(distance)) = role {
                    labels.insert(offset.wrapping_add_signed(distance));
                }
            });
        }
        labels.extend(code.jump_tables.iter().flat_map(|table| &table.targets));
        labels.extend(
            code.handlers.iter().flat_map(|handler| [handler.covers.start, handler.covers.end, handler.target]),
        );
        Self { code, labels: labels.into_iter().collect(), sites: code.sites.iter().collect(), offset: 0 }
    }

    fn label(&self, offset: u32) -> String {
        format!("L{}", self.labels.partition_point(|&label| label < offset))
    }

    fn label_line(&self, offset: u32) -> Option<String> {
        self.labels.binary_search(&offset).ok().map(|_| format!("{}:", self.label(offset)))
    }

    fn instruction(&self, instruction: &Instruction) -> String {
        let mut operands = Vec::new();
        instruction.visit_operands(|field, operand| operands.extend(operand.print(field, self)));
        format!("{} {}", instruction.name(), operands.join(", "))
    }

    fn site_name(&self, site: u32) -> Option<String> {
        match self.sites.get(&site)? {
            Site::Named { name, .. } | Site::Global { name } => name.print("", self),
            _ => None,
        }
    }
}

fn register(register: Register) -> String {
    format!("r{}", register.index())
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn constant(value: &Constant) -> String {
    match value {
        Constant::Number(number) => format!("{number:?}"),
        Constant::String(text) => format!("{:?}", text.to_string()),
        Constant::BigInt { digits, radix: 10 } => format!("{digits}n"),
        Constant::BigInt { digits, radix } => format!("{radix}#{digits}n"),
        Constant::RegExp { pattern, flags } => format!("/{pattern}/{flags}"),
        Constant::Function(function) => format!("<{}>", format!("{:?} {}", function.kind, function.name).trim_end()),
        Constant::Scope(layout) => format!("<{} slots>", layout.slot_count),
        Constant::Keys(keys) => format!("{{{}}}", list(keys.iter().map(ToString::to_string))),
        Constant::Array(elements) => format!("[{}]", list(elements.iter().map(constant))),
        Constant::Template { .. } => "<template>".into(),
        Constant::ParameterMap(_) => "<parameter map>".into(),
        Constant::Declarations(_) => "<declarations>".into(),
        Constant::EvalContext(_) => "<eval context>".into(),
    }
}

/// An operand's printed form, if it has one.
pub(crate) trait Printable {
    fn print(&self, field: &str, printer: &Printer<'_>) -> Option<String>;
}

macro_rules! printed_forms {
    ($($($kind:ty),+ => |$operand:pat_param, $field:pat_param, $printer:pat_param| $form:expr;)*) => {$(
        printed_forms!(@each [$($kind),+] |$operand, $field, $printer| $form);
    )*};
    (@each [$($kind:ty),+] |$operand:pat_param, $field:pat_param, $printer:pat_param| $form:expr) => {$(
        impl Printable for $kind {
            fn print(&self, $field: &str, $printer: &Printer<'_>) -> Option<String> {
                let $operand = *self;
                $form
            }
        }
    )+};
}

printed_forms! {
    Read, Write, Update => |operand, _, _| Some(register(operand.0));
    Range => |range, _, _| Some(format!("[{}]", list(range.iter().map(register))));
    Arguments => |arguments, _, _| Some(format!("({})", list(arguments.iter().map(register))));
    Int => |Int(value), _, _| Some(value.to_string());
    Count, Slot => |operand, field, _| Some(format!("{field} {}", { operand.0 }));
    bool => |flag, field, _| if matches!(field, "value" | "when") { Some(flag.to_string()) } else { flag.then(|| field.into()) };
    Comparison, Test, Suspension, Runtime => |operand, _, _| Some(format!("{operand:?}"));
    Label => |Label(distance), _, printer| Some(printer.label(printer.offset.wrapping_add_signed(distance)));
    ConstantId => |ConstantId(index), _, printer| Some(constant(&printer.code.constants[index as usize]));
    TableId => |TableId(index), _, printer| {
        let table = &printer.code.jump_tables[index as usize];
        Some(format!("from {} [{}]", table.first_value, list(table.targets.iter().map(|&at| printer.label(at)))))
    };
    NamedSite, GlobalSite => |site, _, printer| printer.site_name(site.0);
    FlagSite, KeyedSite, CallSite, AllocationSite => |_, _, _| None;
}
