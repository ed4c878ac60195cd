//! `switch`: a jump table where the cases are dense integers, and otherwise one comparison after another.

use carnot_syntax::ast::{Case, ExpressionId};
use carnot_syntax::scope::ScopeId;

use super::Generator;
use super::control::Keyword;
use crate::{Comparison, Label, Register};

const FEWEST_TABLE_CASES: usize = 4;
/// An entry of a table is much smaller than a comparison, so a table can afford many gaps.
const MOST_ENTRIES_PER_CASE: usize = 8;

impl Generator<'_> {
    pub(super) fn switch_statement(&mut self, discriminant: ExpressionId, scope: ScopeId, cases: &[Case]) {
        let mut value = self.operand(discriminant);
        for test in cases.iter().filter_map(|case| case.test) {
            value = self.guard(value, self.ast[test].span);
        }
        self.enter_scope(scope);
        for case in cases {
            self.hoist_functions(scope, &self.ast[case.body]);
        }
        let end = self.builder.label();
        let labels: Vec<_> = cases.iter().map(|_| self.builder.label()).collect();
        let tests: Vec<_> = cases.iter().zip(&labels).filter_map(|(case, &label)| Some((case.test?, label))).collect();
        if !self.jump_through_table(value, &tests) {
            for (test, label) in tests {
                let position = self.ast[test].span.start;
                self.with_temporaries(|this| {
                    this.jump_if_compares(Comparison::StrictEqual, value, test, position, label)
                });
            }
        }
        self.jump(cases.iter().position(|case| case.test.is_none()).map_or(end, |default| labels[default]));
        self.with_target(Keyword::Break, &[], end, |this| {
            for (case, label) in cases.iter().zip(labels) {
                this.builder.bind(label);
                this.statements(&this.ast[case.body]);
            }
        });
        self.builder.bind(end);
        self.leave_scope();
    }

    fn jump_through_table(&mut self, value: Register, tests: &[(ExpressionId, Label)]) -> bool {
        let integers: Option<Vec<_>> = tests.iter().map(|&(test, _)| self.folded_int(test)).collect();
        let Some(integers) = integers.filter(|integers| integers.len() >= FEWEST_TABLE_CASES) else { return false };
        let (low, high) =
            integers.iter().fold((i32::MAX, i32::MIN), |(low, high), &each| (low.min(each), high.max(each)));
        if high.abs_diff(low) as usize >= integers.len() * MOST_ENTRIES_PER_CASE {
            return false;
        }
        let miss = self.builder.label();
        let mut targets = vec![miss; high.abs_diff(low) as usize + 1];
        // Of two equal cases the first one wins.
        for (integer, &(_, label)) in integers.iter().zip(tests).rev() {
            targets[integer.abs_diff(low) as usize] = label;
        }
        self.builder.emit_switch(value, low, targets);
        self.builder.bind(miss);
        true
    }
}
