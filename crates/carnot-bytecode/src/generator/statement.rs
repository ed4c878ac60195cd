//! The dispatch on statements, and the simple ones.

use carnot_syntax::Atom;
use carnot_syntax::ast::{Declaration, DeclarationKind, Declarator, ExpressionId, StatementId, StatementKind};
use carnot_syntax::scope::ScopeId;

use super::Generator;
use super::control::{Exit, Keyword};
use super::function::Naming;
use super::pattern::Mode;
use crate::Instruction::{LoadUndefined, Throw, Tick};
use crate::{Int, Read, Register, Runtime, Write};

impl Generator<'_> {
    pub(super) fn statements(&mut self, statements: &[StatementId]) {
        statements.iter().for_each(|&statement| self.statement(statement));
    }

    /// All the statements of a scope that has been entered.
    pub(super) fn scope_statements(&mut self, scope: ScopeId, statements: &[StatementId]) {
        self.disposing(scope, statements, |this| this.statements(statements));
    }

    pub(super) fn statement(&mut self, statement: StatementId) {
        if self.options.profiles {
            self.profiled_statement(statement);
        } else {
            self.plain_statement(statement);
        }
    }

    fn plain_statement(&mut self, statement: StatementId) {
        if !self.must_stop() {
            self.with_temporaries(|this| this.statement_with_labels(statement));
        }
    }

    /// The test of a branch or a loop ends where the first statement within starts.
    fn profiled_statement(&mut self, statement: StatementId) {
        use StatementKind::{Block, Empty, For, ForEach, Function, If, Switch, Try, While};
        let (kind, start) = (self.ast[statement].kind, self.ast[statement].span.start);
        self.unticked_head.take().into_iter().for_each(|head| self.tick(head, false));
        self.unticked_head =
            matches!(kind, For { .. } | ForEach { .. } | If { .. } | Switch { .. } | While { .. }).then_some(start);
        let outer = std::mem::replace(&mut self.statement_start, start);
        self.plain_statement(statement);
        (self.statement_start, self.unticked_head) = (outer, None);
        if !matches!(kind, Block { .. } | Empty | Function(_) | Try { .. }) {
            self.tick(start, false);
        }
    }

    pub(super) fn tick(&mut self, statement: u32, is_entry: bool) {
        if self.options.profiles {
            let position = std::mem::replace(&mut self.builder.position, statement);
            self.emit(Tick { statement: Int(statement as i32), is_entry });
            self.builder.position = position;
        }
    }

    fn statement_with_labels(&mut self, mut statement: StatementId) {
        use StatementKind::{DoWhile, For, ForEach, Labeled, While};
        let mut labels = Vec::new();
        while let Labeled { label, body } = self.ast[statement].kind {
            labels.push(label);
            statement = body;
        }
        self.builder.position = self.ast[statement].span.start;
        match self.ast[statement].kind {
            kind @ (While { .. } | DoWhile { .. } | For { .. } | ForEach { .. }) => self.loop_statement(kind, &labels),
            _ if !labels.is_empty() => self.labeled_statement(labels, statement),
            _ => self.unlabeled_statement(statement),
        }
    }

    fn unlabeled_statement(&mut self, statement: StatementId) {
        use StatementKind as Kind;
        let ast = self.ast;
        let kind = ast[statement].kind;
        if matches!(kind, Kind::If { .. } | Kind::Switch { .. } | Kind::Try { .. } | Kind::With { .. }) {
            self.reset_completion();
        }
        match kind {
            Kind::Expression(expression) => match self.completion {
                Some(completion) => self.expression(expression, completion),
                None => self.effect(expression),
            },
            Kind::Block { scope, body } => {
                self.enter_scope(scope);
                self.hoist_functions(scope, &ast[body]);
                self.scope_statements(scope, &ast[body]);
                self.leave_scope();
            }
            Kind::Variables(declaration) => self.declaration(declaration),
            Kind::Function(function) if ast[function].assigns_var => self.assign_block_function(function),
            Kind::Class(class) => {
                let name = ast[class].name.map_or(Atom::DEFAULT_EXPORT, |name| name.atom);
                let target = self.initialization_target(name);
                self.class(class, target, Naming::of_variable(name));
                self.initialize(name, target);
            }
            Kind::If { .. } => self.if_chain(statement),
            Kind::Switch { discriminant, scope, cases } => self.switch_statement(discriminant, scope, &ast[cases]),
            Kind::Break(label) => self.take_exit(self.find_exit(Keyword::Break, label), Register::THIS),
            Kind::Continue(label) => self.take_exit(self.find_exit(Keyword::Continue, label), Register::THIS),
            Kind::Return(Some(value)) => self.return_expression(value),
            Kind::Return(None) => self.return_undefined(),
            Kind::Throw(value) => {
                let value = Read(self.operand(value));
                self.builder.position = ast[statement].span.start;
                self.emit(Throw { value });
            }
            Kind::Try { block, handler, finalizer } => self.try_statement(block, handler, finalizer),
            Kind::With { object, scope, body } => self.with_statement(object, scope, body),
            Kind::ExportDefault(inner) if let Kind::Expression(value) = ast[inner].kind => {
                self.initialize_with(Atom::DEFAULT_EXPORT, Some(value));
            }
            Kind::ExportDeclaration(inner) | Kind::ExportDefault(inner) => self.statement(inner),
            Kind::Empty | Kind::Debugger | Kind::Function(_) => {}
            Kind::Import { .. } | Kind::ExportNamed { .. } | Kind::ExportAll { .. } => {}
            Kind::Labeled { .. }
            | Kind::While { .. }
            | Kind::DoWhile { .. }
            | Kind::For { .. }
            | Kind::ForEach { .. } => {
                unreachable!("the caller handles labels and loops")
            }
        }
    }

    /// A compound statement completes with `undefined` unless something in it gives a value.
    pub(super) fn reset_completion(&mut self) {
        if let Some(completion) = self.completion {
            self.emit(LoadUndefined { dst: Write(completion) });
        }
    }

    pub(super) fn declaration(&mut self, declaration: Declaration) {
        for declarator in &self.ast[declaration.declarators] {
            self.with_temporaries(|this| this.declarator(declaration.kind, declarator));
        }
    }

    fn declarator(&mut self, kind: DeclarationKind, &Declarator { target, value, .. }: &Declarator) {
        match (kind, self.target_name(target), value) {
            (DeclarationKind::Var, _, Some(value)) => _ = self.assign(target, value),
            (DeclarationKind::Let | DeclarationKind::Const, Some(name), _) => self.initialize_with(name, value),
            (DeclarationKind::Using | DeclarationKind::AwaitUsing, Some(name), Some(value)) => {
                let resource = self.named_operand(value, Naming::Atom(name));
                self.add_resource(resource);
                self.initialize(name, resource);
            }
            (_, _, Some(value)) => _ = self.destructure_expression(target, value, Mode::Initialize),
            (_, _, None) => {}
        }
    }

    fn initialize_with(&mut self, name: Atom, value: Option<ExpressionId>) {
        let target = self.initialization_target(name);
        match value {
            Some(value) => self.named_expression(value, target, Naming::of_variable(name)),
            None => self.emit(LoadUndefined { dst: Write(target) }),
        }
        self.initialize(name, target);
    }

    /// Compiles an `if` and all its `else if`s in a loop.
    fn if_chain(&mut self, first: StatementId) {
        let (end, mut next) = (self.builder.label(), Some(first));
        while let Some(statement) = next {
            let StatementKind::If { test, consequent, alternate } = self.ast[statement].kind else {
                self.statement(statement);
                break;
            };
            next = alternate;
            if let Some((target, _)) = self.lone_exit(consequent).and_then(|exit| self.route(exit)) {
                self.branch(test, true, target);
                continue;
            }
            let otherwise = self.builder.label();
            self.branch(test, false, otherwise);
            self.statement(consequent);
            if alternate.is_some() {
                self.jump(end);
            }
            self.builder.bind(otherwise);
        }
        self.builder.bind(end);
    }

    /// The exit that a statement takes, if it is a `break` or `continue` and nothing else.
    fn lone_exit(&self, mut statement: StatementId) -> Option<Exit> {
        if let StatementKind::Block { body, .. } = self.ast[statement].kind
            && let [only] = self.ast[body]
        {
            statement = only;
        }
        match self.ast[statement].kind {
            StatementKind::Break(label) => Some(self.find_exit(Keyword::Break, label)),
            StatementKind::Continue(label) => Some(self.find_exit(Keyword::Continue, label)),
            _ => None,
        }
    }

    fn with_statement(&mut self, object: ExpressionId, scope: ScopeId, body: StatementId) {
        let object = self.fresh_operand(object);
        self.runtime_into(object, Runtime::ToObject, &[object]);
        self.scopes.presets.insert(Atom::WITH_OBJECT, object);
        self.enter_scope(scope);
        self.initialize(Atom::WITH_OBJECT, object);
        self.statement(body);
        self.leave_scope();
    }
}
