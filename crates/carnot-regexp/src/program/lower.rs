//! From the tree to instructions.
//!
//! Each node is lowered knowing what can follow it. Where the next unit alone decides between two
//! ways on, a guard picks one and nothing is pushed.

use std::ops::Range;

use super::{Class, ClassId, Instruction, Program, Register, Target};
use crate::byte_set::{ByteSet, Lookahead};
use crate::char_set::CharSet;
use crate::memo::Dependency;
use crate::syntax::Pattern;
use crate::text::{Direction, MAX_CODE_POINT};
use crate::tree::{Kind, Node};

/// With `memoize`, every loop and alternation remembers where it has failed.
pub(crate) fn lower(pattern: &Pattern, root: &Node, memoize: bool) -> Program {
    let group_count = pattern.group_count;
    let mut lowering = Lowering {
        program: Program { group_count, register_count: 2 * group_count, ..Program::default() },
        labels: Vec::new(),
        direction: Direction::Forward,
        is_mandatory: !pattern.has_back_references,
        has_back_references: pattern.has_back_references,
        memoize,
        dependencies: Vec::new(),
    };
    lowering.node(root, Lookahead::ANYTHING);
    lowering.emit(Instruction::Match);
    lowering.finish()
}

pub(super) struct Lowering {
    /// Until `finish`, its targets are indices into `labels`.
    pub program: Program,
    labels: Vec<Target>,
    pub direction: Direction,
    /// Every match passes here exactly once, and nothing reads a group before the end.
    pub is_mandatory: bool,
    pub has_back_references: bool,
    pub memoize: bool,
    /// The state of the loops around the current node.
    pub dependencies: Vec<Dependency>,
}

impl Lowering {
    pub fn node(&mut self, node: &Node, follow: Lookahead) {
        let direction = self.direction;
        let instruction = match node.kind {
            Kind::Sequence(ref parts) => return self.sequence(parts, follow),
            Kind::Alternation(ref alternatives) => return self.alternation(alternatives, follow),
            Kind::Capture { group, ref body } => return self.capture(group, body, follow),
            Kind::Look { direction, negated, ref groups, ref body } => {
                return self.look(direction, negated, groups.clone(), body);
            }
            Kind::Repeat { quantifier, ref groups, ref body } => {
                return self.repeat(quantifier, groups.clone(), body, follow);
            }
            Kind::Literal(ref units) => {
                let start = self.program.literals.len() as u32;
                self.program.literals.extend_from_slice(units);
                Instruction::Literal { start, len: units.len() as u32, direction }
            }
            Kind::Unit(ref set) => Instruction::Unit { class: self.unit_class(set), direction },
            Kind::CodePoint(ref set) => {
                Instruction::CodePoint { class: self.add_class(Class::new(set, MAX_CODE_POINT)), direction }
            }
            Kind::Edge(direction) => Instruction::Edge(direction),
            Kind::Peek { ref set, direction, negated } => {
                Instruction::Peek { class: self.unit_class(set), direction, negated }
            }
            Kind::WordBoundary { ref word, negated } => {
                Instruction::WordBoundary { word: self.unit_class(word), negated }
            }
            Kind::CodePointBoundary => Instruction::CodePointBoundary,
            Kind::BackReference { group, folding } => {
                Instruction::BackReference { start: Register::start_of(group), direction, folding }
            }
        };
        self.emit(instruction);
    }

    /// Lowers a node that a match may pass any number of times.
    pub fn optional_node(&mut self, node: &Node, follow: Lookahead) {
        let was_mandatory = std::mem::replace(&mut self.is_mandatory, false);
        self.node(node, follow);
        self.is_mandatory = was_mandatory;
    }

    /// [`Node::first`], which says nothing when going backward.
    pub fn first(&self, node: &Node, follow: Lookahead) -> Lookahead {
        if self.direction == Direction::Forward { node.first(follow) } else { Lookahead::ANYTHING }
    }

    fn sequence(&mut self, parts: &[Node], follow: Lookahead) {
        if self.direction == Direction::Backward {
            return parts.iter().rev().for_each(|part| self.node(part, Lookahead::ANYTHING));
        }
        let mut follows = vec![follow; parts.len()];
        for index in (1..parts.len()).rev() {
            follows[index - 1] = parts[index].first(follows[index]);
        }
        parts.iter().zip(follows).for_each(|(part, follow)| self.node(part, follow));
    }

    fn capture(&mut self, group: u32, body: &Node, follow: Lookahead) {
        let (start, undo) = (Register::start_of(group), !self.is_mandatory);
        let (entry, exit) =
            if self.direction == Direction::Forward { (start, start.next()) } else { (start.next(), start) };
        self.emit(Instruction::SavePosition { register: entry, undo });
        self.node(body, follow);
        self.emit(Instruction::SavePosition { register: exit, undo });
    }

    fn look(&mut self, direction: Direction, negated: bool, groups: Range<u32>, body: &Node) {
        // The cut drops the body's own undo entries, so these stand in for them.
        self.clear_groups(groups);
        let (mark, position, done) = (self.register(), self.register(), self.label());
        let outer = (std::mem::replace(&mut self.direction, direction), std::mem::take(&mut self.dependencies));
        self.emit(Instruction::Mark(mark));
        if negated {
            self.guard(self.first(body, Lookahead::ANYTHING), done);
            self.emit(Instruction::Fork(done));
        } else {
            self.emit(Instruction::SavePosition { register: position, undo: false });
        }
        self.optional_node(body, Lookahead::ANYTHING);
        self.emit(Instruction::Cut(mark));
        self.emit(if negated { Instruction::Fail } else { Instruction::RestorePosition(position) });
        self.bind(done);
        (self.direction, self.dependencies) = outer;
    }

    pub fn clear_groups(&mut self, groups: Range<u32>) {
        groups.for_each(|group| self.emit(Instruction::ClearGroup(Register::start_of(group))));
    }

    /// Jumps to `otherwise` unless what comes next is `expected`.
    pub fn guard(&mut self, expected: Lookahead, otherwise: Target) {
        if expected != Lookahead::ANYTHING {
            let class = self.bucket_class(expected.buckets);
            self.emit(Instruction::Guard { class, or_end: expected.end, otherwise });
        }
    }

    pub fn memo_point(&mut self) {
        if self.memoize {
            self.emit(Instruction::Memo(self.program.memo_points.len() as u32));
            self.program.memo_points.push(self.dependencies.clone());
        }
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.program.instructions.push(instruction);
    }

    pub fn register(&mut self) -> Register {
        self.program.register_count += 1;
        Register(self.program.register_count - 1)
    }

    pub fn label(&mut self) -> Target {
        self.labels.push(Target(u32::MAX));
        Target(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Target) {
        self.labels[label.0 as usize] = Target(self.program.instructions.len() as u32);
    }

    pub fn unit_class(&mut self, set: &CharSet) -> ClassId {
        self.add_class(Class::new(set, u16::MAX.into()))
    }

    pub fn bucket_class(&mut self, buckets: ByteSet) -> ClassId {
        self.add_class(Class::from_buckets(buckets))
    }

    fn add_class(&mut self, class: Class) -> ClassId {
        self.program.classes.push(class);
        ClassId(self.program.classes.len() as u32 - 1)
    }

    fn finish(mut self) -> Program {
        let resolve = |target: &mut Target| *target = self.labels[target.0 as usize];
        self.program.instructions.iter_mut().filter_map(Instruction::target_mut).for_each(resolve);
        self.program.switches.iter_mut().flatten().for_each(resolve);
        self.program
    }
}

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Self::Guard { otherwise: target, .. }
            | Self::Fork(target)
            | Self::Jump(target)
            | Self::JumpOnCount { target, .. } => Some(target),
            _ => None,
        }
    }
}
