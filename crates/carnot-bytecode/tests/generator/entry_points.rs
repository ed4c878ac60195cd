//! Laziness, limits, positions, and the entry points other than scripts.

use carnot_bytecode::{
    CompileError, Constant, FunctionKind, Instruction, compile_dynamic_function, compile_eval, compile_module,
    compile_script,
};

use crate::{compile_all, inner_functions, options, source};

#[test]
fn only_functions_called_at_once_are_compiled_with_their_parent() {
    let text = "(function a() {}); !function b() {}(); (() => {})(); x = function c() {}; f(() => {})";
    let script = compile_script(&source(text), &options(true)).unwrap();
    let compiled: Vec<_> = inner_functions(&script).iter().map(|function| function.code().is_some()).collect();
    assert_eq!(compiled, [true, true, true, false, false]);
}

#[test]
fn long_chains_compile() {
    for link in ["+a", "&&a", "??a", ",a"] {
        assert!(compile_all(&format!("b = a{}", link.repeat(50_000)), true).is_ok(), "{link}");
    }
    assert!(compile_all(&format!("{};", "if (a) b; else ".repeat(50_000)), true).is_ok());
}

#[test]
fn limits_are_errors() {
    assert_eq!(compile_all(&format!("a{}", ".b()".repeat(200_000)), true).err(), Some(CompileError::TooDeep));
    let parameters: String = (0..70_000).map(|index| format!("a{index},")).collect();
    assert_eq!(compile_all(&format!("function f({parameters}) {{}}"), true).err(), Some(CompileError::TooLarge));
}

#[test]
fn variables_past_the_registers_go_to_slots() {
    let declarations: String = (0..70_000).map(|index| format!("let a{index} = 1;")).collect();
    let functions = compile_all(&format!("function f() {{ {declarations} return a69999 }}"), true).unwrap();
    assert!(functions[1].listing().ends_with("slot 50001\n    Return r20001\n"));
}

#[test]
fn a_call_knows_its_place_and_its_culprit() {
    let script = &compile_all("'😀';\r\n'😀', a.b(1)[0]\n  .c()", true).unwrap()[0];
    let code = script.code().unwrap();
    let calls = code.instructions.iter().filter(|(_, each)| matches!(each, Instruction::CallMethod { .. }));
    let describe =
        |offset| (script.source.line_and_column(code.position_at(offset)), script.culprit_at(offset).unwrap());
    let described: Vec<_> = calls.map(|(offset, _)| describe(offset)).collect();
    assert_eq!(described, [((2, 9), "a.b".into()), ((3, 4), "a.b(...)[0].c".into())]);
    assert_eq!(script.source.line_text(0), "'😀';".as_bytes());
}

#[test]
fn the_parts_of_a_dynamic_function_stay_apart() {
    let compile = |parameters: &str, body: &str| {
        compile_dynamic_function(
            String::new(),
            FunctionKind::Normal,
            parameters.as_bytes(),
            body.as_bytes(),
            &options(true),
        )
    };
    assert_eq!(compile("a, b = (1), // end", "return a // end").unwrap().length, 1);
    for (parameters, body) in [("/*", "*/) {"), ("a) { (function(", "})"), ("", "} function f() {")] {
        assert!(matches!(compile(parameters, body), Err(CompileError::Syntax { .. })), "{parameters} {body}");
    }
}

#[test]
fn a_direct_eval_sees_its_surroundings() {
    let eval_in = |outer: &str, text: &str| {
        let functions = compile_all(outer, true).unwrap();
        let mut constants = functions.iter().flat_map(|function| &function.code().unwrap().constants);
        let context =
            constants.find_map(|each| if let Constant::EvalContext(context) = each { Some(context) } else { None });
        compile_eval(&source(text), context, &options(true))
            .map(|code| code.listing())
            .map_err(|error| error.to_string())
    };
    assert!(eval_in("function f(a) { eval() }", "b, a").unwrap().contains("GetScoped r2"));
    assert!(eval_in("class A { #a; f() { eval() } }", "this.#a + super.b").is_ok());
    assert_eq!(
        eval_in("function f() { let a; eval() }", "var a").unwrap_err(),
        "Identifier 'a' has already been declared"
    );
    assert_eq!(eval_in("() => eval()", "new.target").unwrap_err(), "new.target expression is not allowed here");
}

#[test]
fn an_indirect_eval_has_its_own_this() {
    assert!(compile_eval(&source("this"), None, &options(true)).unwrap().listing().contains("Move r2, r0"));
}

#[test]
fn module_tables() {
    let text =
        "import { a as b } from 'x'; export { b as c }; export * from 'y'; import 'x'; export default 1; await 0";
    let module = compile_module(&source(text), &options(true)).unwrap();
    let specifiers: Vec<_> = module.requests.iter().map(|request| request.specifier.to_string()).collect();
    assert_eq!(specifiers, ["x", "y"]);
    assert_eq!(module.local_exports, [("default".into(), "*default*".into())]);
    let [export] = &module.indirect_exports[..] else { panic!("one re-export is expected") };
    assert_eq!((export.request, &export.imported, &export.name), (0, &Some("a".into()), &"c".into()));
    assert_eq!((module.star_exports, module.has_top_level_await), (vec![1], true));
}
