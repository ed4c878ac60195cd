//! Top-level `await`: the input becomes an async function, and what it declares stays global.

use carnot::{Realm, Result, Syntax};
use serde_json::Value as Node;

/// A script that gives the promise of the input's value, if the input has a top-level `await`.
pub fn make_async(realm: &Realm, input: &str) -> Result<Option<String>> {
    let tree = realm
        .show_syntax(&input.into(), true, Syntax::Tree)
        .ok()
        .and_then(|tree| serde_json::from_str::<Node>(&tree).ok());
    let Some(tree) = tree.filter(awaits) else { return Ok(None) };
    let mut rewriter = Rewriter { units: input.encode_utf16().collect(), outside: String::new() };
    let statements = children(&tree["body"]);
    let last = statements.len() - 1;
    let body: String =
        statements.iter().enumerate().map(|(index, node)| rewriter.statement(node, index == last)).collect();
    Ok(Some(format!("{}(async () => {{ {body} }})()", rewriter.outside)))
}

fn children(node: &Node) -> Vec<&Node> {
    node.as_array()
        .into_iter()
        .flatten()
        .chain(node.as_object().into_iter().flat_map(|fields| fields.values()))
        .collect()
}

fn awaits(node: &Node) -> bool {
    let is_function = node["type"].as_str().is_some_and(|kind| kind.contains("Function"));
    !is_function
        && (node["type"] == "AwaitExpression" || node["await"] == true || children(node).into_iter().any(awaits))
}

fn bound_names(pattern: &Node) -> Vec<&str> {
    let inside = ["elements", "properties"].iter().flat_map(|list| children(&pattern[list]));
    let inside = inside.chain(["argument", "left", "value"].iter().filter_map(|field| pattern.get(field)));
    pattern["name"].as_str().into_iter().chain(inside.flat_map(bound_names)).collect()
}

struct Rewriter {
    /// The tree counts in UTF-16.
    units: Vec<u16>,
    /// The declarations that go before the function.
    outside: String,
}

impl Rewriter {
    fn text(&self, node: &Node) -> String {
        let [start, end] = ["start", "end"].map(|edge| node[edge].as_u64().unwrap_or(0) as usize);
        String::from_utf16_lossy(&self.units[start..end])
    }

    /// Declares the names of a node outside, and gives what assigns to them.
    fn hoist(&mut self, node: &Node, keyword: &str, assignment: &str) -> String {
        self.outside.extend(bound_names(&node["id"]).into_iter().map(|name| format!("{keyword} {name}; ")));
        format!("void ({assignment});")
    }

    fn statement(&mut self, node: &Node, is_last: bool) -> String {
        let text = self.text(node);
        match node["type"].as_str().unwrap_or_default() {
            "VariableDeclaration" => {
                let keyword = if node["kind"] == "var" { "var" } else { "let" };
                children(&node["declarations"])
                    .into_iter()
                    .map(|one| self.hoist(one, keyword, &self.text(one)))
                    .collect()
            }
            "ClassDeclaration" => self.hoist(node, "let", &format!("{} = {text}", self.text(&node["id"]))),
            "FunctionDeclaration" => {
                self.outside += &text;
                String::new()
            }
            "ExpressionStatement" if is_last => format!("return {text}"),
            _ => text + ";",
        }
    }
}
