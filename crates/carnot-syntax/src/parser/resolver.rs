//! Scope analysis during the parse.
//!
//! A name may be declared after its use, so references wait on a stack, one entry per name and open scope. When a
//! scope closes, its variables absorb their entries and the rest merge into the parent's. A table indexed by atom
//! finds the innermost entry and variable of a name, so nothing is hashed or searched.

use super::{Context, Failed, Parsed, Parser};
use crate::ast::{Assignment, Ast, Function, Id, MethodKind, Name};
use crate::scope::{Scope, ScopeFlags, ScopeId, ScopeKind, Usage, Variable, VariableId, VariableKind};
use crate::{Atom, message};

/// The state of each name, by atom. Between parses every entry is the default.
#[derive(Debug, Default)]
pub(crate) struct NameTable(Vec<NameState>);

#[derive(Clone, Copy, Debug, Default)]
struct NameState {
    variable: Option<VariableId>,
    /// The height of the reference stack up to and including this name's topmost entry, or zero.
    reference: u32,
}

impl NameTable {
    #[inline(always)]
    fn state(&mut self, name: Atom) -> &mut NameState {
        if name.index() >= self.0.len() {
            self.grow(name);
        }
        &mut self.0[name.index()]
    }

    #[cold]
    fn grow(&mut self, name: Atom) {
        self.0.resize((name.index() + 1).next_power_of_two().max(128), NameState::default());
    }
}

#[derive(Clone, Copy)]
struct Reference {
    name: Atom,
    usage: Usage,
    /// [`NameState::reference`] before this entry was pushed.
    previous: u32,
    position: u32,
}

#[derive(Clone, Copy)]
struct OpenScope {
    id: ScopeId,
    /// The nearest scope that holds `var`s, which may be this one.
    var_scope: ScopeId,
    start: u32,
    first_reference: u32,
    first_block_function: u32,
}

/// A function in a block that may yet get a `var` of its name.
#[derive(Clone, Copy)]
struct BlockFunction {
    name: Name,
    function: Id<Function>,
    block: ScopeId,
}

pub(super) struct Resolver {
    table: NameTable,
    references: Vec<Reference>,
    block_functions: Vec<BlockFunction>,
    current: OpenScope,
    enclosing: Vec<OpenScope>,
}

/// What an expression that is parsed in vain can change.
pub(super) struct ResolverMark {
    references: usize,
    scope_flags: ScopeFlags,
    var_scope_flags: ScopeFlags,
}

fn new_scope(ast: &mut Ast, kind: ScopeKind) -> ScopeId {
    ast.add(Scope { kind, flags: ScopeFlags::empty(), first_variable: None, last_variable: None })
}

impl Resolver {
    /// Starts in a scope that stands for everything outside the text, and collects the names that are free in it.
    pub fn new(table: NameTable, ast: &mut Ast) -> Self {
        let id = new_scope(ast, ScopeKind::Script);
        let current = OpenScope { id, var_scope: id, start: 0, first_reference: 0, first_block_function: 0 };
        Self { table, references: Vec::new(), block_functions: Vec::new(), current, enclosing: Vec::new() }
    }

    pub fn into_table(mut self) -> NameTable {
        self.drop_references(0);
        self.table
    }

    /// Each name that no closed scope declares, with the position of its first use.
    pub fn unresolved(&self) -> impl Iterator<Item = (Atom, u32)> {
        self.references.iter().map(|reference| (reference.name, reference.position))
    }

    #[inline(always)]
    pub fn reference(&mut self, name: Atom, usage: Usage, position: u32) {
        let state = self.table.state(name);
        if state.reference > self.current.first_reference {
            self.references[state.reference as usize - 1].usage |= usage;
        } else {
            self.references.push(Reference { name, usage, previous: state.reference, position });
            state.reference = self.references.len() as u32;
        }
    }

    pub fn is_referenced(&mut self, name: Atom) -> bool {
        self.table.state(name).reference > self.current.first_reference
    }

    pub fn mark(&self, ast: &Ast) -> ResolverMark {
        ResolverMark {
            references: self.references.len(),
            scope_flags: ast[self.current.id].flags,
            var_scope_flags: ast[self.current.var_scope].flags,
        }
    }

    /// Usage that was merged into older entries stays, which errs on the safe side.
    pub fn rewind(&mut self, ast: &mut Ast, mark: &ResolverMark) {
        self.drop_references(mark.references);
        ast[self.current.id].flags = mark.scope_flags;
        ast[self.current.var_scope].flags = mark.var_scope_flags;
    }

    fn drop_references(&mut self, height: usize) {
        for reference in self.references.drain(height..).rev() {
            self.table.state(reference.name).reference = reference.previous;
        }
    }

    /// Closes the current scope, and shows each name that stays free to `visit_free`, which says whether it goes on.
    #[inline(always)]
    fn close(&mut self, ast: &mut Ast, added_usage: Usage, mut visit_free: impl FnMut(Atom, Usage) -> bool) {
        let closing = self.current;
        self.current = self.enclosing.pop().expect("the outermost scope is never closed");
        let mut height = closing.first_reference as usize;
        for index in closing.first_reference as usize..self.references.len() {
            let reference = self.references[index];
            let state = &mut self.table.0[reference.name.index()];
            state.reference = reference.previous;
            let usage = reference.usage | added_usage;
            match state.variable {
                Some(variable) if ast[variable].scope == closing.id => ast[variable].usage |= reference.usage,
                _ if !visit_free(reference.name, usage) => {}
                _ if reference.previous > self.current.first_reference => {
                    self.references[reference.previous as usize - 1].usage |= usage;
                }
                _ => {
                    self.references[height] = Reference { usage, ..reference };
                    height += 1;
                    state.reference = height as u32;
                }
            }
        }
        self.references.truncate(height);
        self.retire_variables(ast, closing.id);
    }

    fn retire_variables(&mut self, ast: &mut Ast, scope: ScopeId) {
        let eval = ast[scope].flags & ScopeFlags::CONTAINS_EVAL;
        ast[self.current.id].flags |= eval;
        let mut next = ast[scope].first_variable;
        while let Some(id) = next {
            let variable = &mut ast[id];
            if !eval.is_empty() {
                variable.usage |= Usage::REFERENCED | Usage::CAPTURED;
                if variable.kind != VariableKind::Hidden {
                    variable.usage |= Usage::ASSIGNED;
                }
            }
            self.table.state(variable.name).variable = variable.shadowed;
            next = variable.next_in_scope;
        }
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn open_scope(&mut self, kind: ScopeKind) -> ScopeId {
        let id = new_scope(&mut self.ast, kind);
        let resolver = &mut self.resolver;
        resolver.enclosing.push(resolver.current);
        resolver.current = OpenScope {
            id,
            var_scope: if kind.holds_vars() { id } else { resolver.current.var_scope },
            start: self.lexer.previous_end,
            first_reference: resolver.references.len() as u32,
            first_block_function: resolver.block_functions.len() as u32,
        };
        id
    }

    pub(super) fn close_scope(&mut self) {
        self.settle_block_functions();
        self.resolver.close(&mut self.ast, Usage::empty(), |_, _| true);
    }

    /// Closes a function's scope, and returns whether it used a home object of its own.
    pub(super) fn close_function_scope(&mut self, binds_home_object: bool) -> bool {
        self.settle_block_functions();
        let mut uses_home_object = false;
        self.resolver.close(&mut self.ast, Usage::CAPTURED, |name, usage| {
            if name == Atom::HOME_OBJECT && binds_home_object {
                uses_home_object = true;
                return false;
            }
            self.pass.record_free_name(name, usage);
            true
        });
        uses_home_object
    }

    /// Closes the scope of a `with`, whose object is captured if any name is looked up across a function.
    pub(super) fn close_with_scope(&mut self) {
        let object = self.add_variable(Atom::WITH_OBJECT, VariableKind::Hidden, self.start());
        let mut usage = Usage::REFERENCED;
        self.resolver.close(&mut self.ast, Usage::empty(), |_, free_usage| {
            usage |= free_usage & Usage::CAPTURED;
            true
        });
        self.ast[object].usage |= usage;
    }

    pub(super) fn current_scope(&mut self) -> &mut Scope {
        &mut self.ast[self.resolver.current.id]
    }

    #[inline(always)]
    pub(super) fn reference(&mut self, name: Atom) {
        self.resolver.reference(name, Usage::REFERENCED, self.start());
    }

    /// Notes that the expression which includes the previous token assigns `name`.
    #[inline]
    pub(super) fn reference_assignment(&mut self, name: Atom) {
        let position = self.lexer.previous_end - 1;
        self.resolver.reference(name, Usage::REFERENCED | Usage::ASSIGNED, position);
        self.ast.add(Assignment { position, name });
    }

    /// Notes a direct `eval`, which may use whatever its context allows.
    pub(super) fn reference_everything(&mut self) {
        self.current_scope().flags |= ScopeFlags::CONTAINS_EVAL;
        let is_sloppy = !self.is_strict();
        let var_scope = &mut self.ast[self.resolver.current.var_scope];
        if is_sloppy && matches!(var_scope.kind, ScopeKind::Function | ScopeKind::FunctionBody) {
            var_scope.flags |= ScopeFlags::EXTENSIBLE;
        }
        for (name, is_allowed) in [
            (Atom::THIS, true),
            (Atom::ARGUMENTS, !self.context.contains(Context::NO_ARGUMENTS)),
            (Atom::NEW_TARGET, self.context.contains(Context::NEW_TARGET)),
            (Atom::HOME_OBJECT, self.context.contains(Context::SUPER_PROPERTY)),
            (Atom::ACTIVE_FUNCTION, self.context.contains(Context::SUPER_CALL)),
        ] {
            if is_allowed {
                self.reference(name);
            }
        }
    }

    /// The variable of this name in the current scope.
    pub(super) fn own_variable(&mut self, name: Atom) -> Option<VariableId> {
        self.resolver.table.state(name).variable.filter(|&id| self.ast[id].scope == self.resolver.current.id)
    }

    /// Declares an implicit variable if the current scope uses the name without declaring it.
    #[inline]
    pub(super) fn declare_if_referenced(&mut self, name: Atom, kind: VariableKind) -> bool {
        let is_needed = self.resolver.is_referenced(name);
        if is_needed && self.own_variable(name).is_none() {
            self.add_variable(name, kind, 0);
        }
        is_needed
    }

    /// Adds a variable to the current scope without any check.
    pub(super) fn add_variable(&mut self, name: Atom, kind: VariableKind, position: u32) -> VariableId {
        self.insert_variable(self.resolver.current.id, None, name, kind, position)
    }

    /// `shadowed_by` is the outermost variable of this name in the scopes inside `scope`.
    #[inline]
    fn insert_variable(
        &mut self,
        scope: ScopeId,
        shadowed_by: Option<VariableId>,
        name: Atom,
        kind: VariableKind,
        position: u32,
    ) -> VariableId {
        let usage = Usage::empty();
        let id = self.ast.add(Variable { name, kind, usage, position, scope, next_in_scope: None, shadowed: None });
        self.ast[id].shadowed = match shadowed_by {
            Some(inner) => self.ast[inner].shadowed.replace(id),
            None => self.resolver.table.state(name).variable.replace(id),
        };
        match self.ast[scope].last_variable.replace(id) {
            Some(last) => self.ast[last].next_in_scope = Some(id),
            None => self.ast[scope].first_variable = Some(id),
        }
        id
    }

    pub(super) fn declare(&mut self, name: Name, kind: VariableKind) -> Parsed<()> {
        match kind {
            VariableKind::Var | VariableKind::Function => self.declare_var(name, kind),
            VariableKind::Parameter if self.own_variable(name.atom).is_some() => {
                self.duplicate_parameter.get_or_insert(name.span);
                Ok(())
            }
            _ => self.declare_lexical(name, kind),
        }
    }

    fn declare_var(&mut self, name: Name, kind: VariableKind) -> Parsed<()> {
        let var_scope = self.resolver.current.var_scope;
        let mut inner = None;
        let mut next = self.resolver.table.state(name.atom).variable;
        // Of two open scopes, the inner one has the greater index.
        while let Some(id) = next.filter(|&id| self.ast[id].scope.index() >= var_scope.index()) {
            let variable = &mut self.ast[id];
            if variable.kind.is_var_like() {
                variable.position = name.span.start;
                if kind == VariableKind::Function {
                    variable.usage |= Usage::ASSIGNED;
                    if variable.kind == VariableKind::Var {
                        variable.kind = kind;
                    }
                }
                return Ok(());
            }
            if variable.kind != VariableKind::SimpleCatchParameter {
                return Err(self.redeclaration(name));
            }
            (inner, next) = (Some(id), variable.shadowed);
        }
        self.insert_variable(var_scope, inner, name.atom, kind, name.span.start);
        Ok(())
    }

    fn declare_lexical(&mut self, name: Name, kind: VariableKind) -> Parsed<()> {
        let current = self.resolver.current;
        let parent = self.resolver.enclosing.last().map(|parent| parent.id);
        let extends_parent = matches!(self.ast[current.id].kind, ScopeKind::FunctionBody | ScopeKind::CatchBody);
        let mut next = self.resolver.table.state(name.atom).variable;
        while let Some(id) = next {
            let variable = self.ast[id];
            if variable.scope == current.id {
                let Some(merged) = merge_declarations(variable.kind, kind) else {
                    return Err(self.redeclaration(name));
                };
                self.ast[id].kind = merged;
                self.ast[id].usage |= Usage::ASSIGNED;
                return Ok(());
            }
            let is_hoisted_from_here = variable.kind.is_var_like() && variable.position >= current.start;
            if is_hoisted_from_here || (extends_parent && Some(variable.scope) == parent) {
                return Err(self.redeclaration(name));
            }
            // A `var` can be hoisted past a catch parameter, but past nothing else.
            next = variable.shadowed.filter(|_| variable.kind == VariableKind::SimpleCatchParameter);
        }
        self.add_variable(name.atom, kind, name.span.start);
        Ok(())
    }

    #[cold]
    fn redeclaration(&mut self, name: Name) -> Failed {
        self.fail_with_name(name.span, message::REDECLARATION, name.atom)
    }

    pub(super) fn propose_block_function(&mut self, name: Name, function: Id<Function>) {
        self.resolver.block_functions.push(BlockFunction { name, function, block: self.resolver.current.id });
    }

    /// Drops the block functions whose `var` would clash with the current scope, and grants the `var` to the
    /// others once they reach the scope that holds it.
    ///
    /// <https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics>
    #[inline]
    fn settle_block_functions(&mut self) {
        let current = self.resolver.current;
        if self.resolver.block_functions.len() == current.first_block_function as usize {
            return;
        }
        for candidate in self.resolver.block_functions.split_off(current.first_block_function as usize) {
            if candidate.block != current.id && self.blocks_hoisting(candidate.name.atom) {
                continue;
            }
            if current.id != current.var_scope {
                self.resolver.block_functions.push(candidate);
                continue;
            }
            let Name { atom, span } = candidate.name;
            let variable = self
                .own_variable(atom)
                .unwrap_or_else(|| self.add_variable(atom, VariableKind::BlockFunctionVar, span.start));
            self.ast[variable].usage |= Usage::ASSIGNED;
            self.ast[candidate.function].assigns_var = true;
        }
    }

    fn blocks_hoisting(&mut self, name: Atom) -> bool {
        let current = self.resolver.current;
        let is_parameter_here = |parser: &Self, variable: &Variable| {
            parser.ast[current.id].kind == ScopeKind::FunctionBody
                && parser.resolver.enclosing.last().is_some_and(|parent| parent.id == variable.scope)
        };
        let innermost = self.resolver.table.state(name).variable;
        std::iter::successors(innermost, |&id| self.ast[id].shadowed).take(2).any(|id| {
            let variable = &self.ast[id];
            let tolerates_var = matches!(
                variable.kind,
                VariableKind::Var
                    | VariableKind::BlockFunctionVar
                    | VariableKind::Function
                    | VariableKind::FunctionName
                    | VariableKind::SimpleCatchParameter
            );
            (variable.scope == current.id && !tolerates_var) || is_parameter_here(self, variable)
        })
    }

    /// Settles block functions before a function's implicit variables are declared, which they would shadow.
    pub(super) fn finish_declarations(&mut self) {
        self.settle_block_functions();
    }
}

/// The kind of a variable that is declared twice in one scope, where that is allowed.
fn merge_declarations(first: VariableKind, second: VariableKind) -> Option<VariableKind> {
    use MethodKind::{Getter, Setter};
    use VariableKind::{PrivateAccessorPair, PrivateMethod, SloppyBlockFunction};
    match (first, second) {
        (SloppyBlockFunction, SloppyBlockFunction) => Some(first),
        (PrivateMethod { kind, is_static }, PrivateMethod { kind: other, is_static: other_is_static })
            if is_static == other_is_static && matches!((kind, other), (Getter, Setter) | (Setter, Getter)) =>
        {
            Some(PrivateAccessorPair { is_static })
        }
        _ => None,
    }
}
