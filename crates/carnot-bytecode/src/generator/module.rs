//! The import and export tables of a module.
//!
//! <https://tc39.es/ecma262/#sec-parsemodule>

use std::sync::Arc;

use carnot_syntax::ast::{self, Ast, Id, Specifier, StatementId, StatementKind};
use carnot_syntax::{Atom, Program, Span};
use rustc_hash::FxHashMap;

use super::Unit;
use crate::{FunctionInfo, Import, ModuleCode, ModuleRequest, Text};

pub(crate) fn module_record(program: &Program, function: Arc<FunctionInfo>) -> ModuleCode {
    let unit = function.origin.unit.clone();
    let code = ModuleCode {
        function,
        has_top_level_await: program.has_top_level_await,
        requests: Vec::new(),
        imports: Vec::new(),
        local_exports: Vec::new(),
        indirect_exports: Vec::new(),
        star_exports: Vec::new(),
    };
    let mut tables =
        Tables { ast: &program.ast, unit: &unit, code, request_indices: FxHashMap::default(), exports: Vec::new() };
    program.ast[program.body].iter().for_each(|&item| tables.add_item(item));
    tables.finish()
}

struct Tables<'a> {
    ast: &'a Ast,
    unit: &'a Unit,
    code: ModuleCode,
    request_indices: FxHashMap<ModuleRequest, usize>,
    /// Exported name and local name, where the local may yet turn out to be an import.
    exports: Vec<(Atom, Atom)>,
}

impl Tables<'_> {
    fn add_item(&mut self, item: StatementId) {
        let ast = self.ast;
        match ast[item].kind {
            StatementKind::Import { request, specifiers } => {
                let imports = self.entries(request, &ast[specifiers]);
                self.code.imports.extend(imports);
            }
            StatementKind::ExportNamed { request: Some(request), specifiers } => {
                let exports = self.entries(request, &ast[specifiers]);
                self.code.indirect_exports.extend(exports);
            }
            StatementKind::ExportAll { request, alias: Some(alias) } => {
                let exports = self.entries(request, &[Specifier { original: None, alias }]);
                self.code.indirect_exports.extend(exports);
            }
            StatementKind::ExportAll { request, alias: None } => {
                let request = self.request(request);
                self.code.star_exports.push(request);
            }
            StatementKind::ExportNamed { request: None, specifiers } => {
                self.exports
                    .extend(ast[specifiers].iter().filter_map(|each| Some((each.alias.atom, each.original?.atom))));
            }
            StatementKind::ExportDeclaration(declaration) => {
                let names = self.declared_names(declaration);
                self.exports.extend(names.into_iter().map(|name| (name, name)));
            }
            StatementKind::ExportDefault(declaration) => {
                self.exports
                    .push((Atom::DEFAULT, self.declared_names(declaration).pop().unwrap_or(Atom::DEFAULT_EXPORT)));
            }
            _ => {}
        }
    }

    fn declared_names(&self, declaration: StatementId) -> Vec<Atom> {
        let names = match self.ast[declaration].kind {
            StatementKind::Variables(variables) => self.ast.bound_names(variables),
            StatementKind::Function(function) => Vec::from_iter(self.unit.outline[self.ast[function].summary].name),
            StatementKind::Class(class) => Vec::from_iter(self.ast[class].name),
            _ => Vec::new(),
        };
        names.iter().map(|name| name.atom).collect()
    }

    fn entries(&mut self, request: Id<ast::ModuleRequest>, specifiers: &[Specifier]) -> Vec<Import> {
        let request = self.request(request);
        let entry = |each: &Specifier| Import {
            request,
            imported: each.original.map(|name| self.name(name.atom)),
            name: self.name(each.alias.atom),
        };
        specifiers.iter().map(entry).collect()
    }

    fn request(&mut self, request: Id<ast::ModuleRequest>) -> usize {
        let request = self.ast[request];
        let attribute = |each: &ast::ImportAttribute| (self.name(each.key.atom), self.string(each.value));
        let mut attributes: Vec<_> = self.ast[request.attributes].iter().map(attribute).collect();
        attributes.sort_by_cached_key(|(key, _)| key.to_utf16());
        let request = ModuleRequest { specifier: self.string(request.specifier), attributes };
        *self.request_indices.entry(request).or_insert_with_key(|request| {
            self.code.requests.push(request.clone());
            self.code.requests.len() - 1
        })
    }

    fn name(&self, atom: Atom) -> Text {
        self.unit.outline.names.text(atom).into()
    }

    fn string(&self, literal: Span) -> Text {
        Text::cooked(Span::new(literal.start + 1, literal.end - 1).text(&self.unit.source.text))
    }

    fn finish(mut self) -> ModuleCode {
        let imports: FxHashMap<_, _> = self.code.imports.iter().map(|import| (&import.name, import)).collect();
        for &(exported, local) in &self.exports {
            let (name, local) = (self.name(exported), self.name(local));
            match imports.get(&local) {
                Some(import) => {
                    self.code.indirect_exports.push(Import {
                        request: import.request,
                        imported: import.imported.clone(),
                        name,
                    });
                }
                None => self.code.local_exports.push((name, local)),
            }
        }
        self.code
    }
}
