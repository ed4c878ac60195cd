// `util.parseArgs`
"use strict";

const { coded } = require("#errors");

const refuse = (kind, message) => coded(TypeError, `ERR_PARSE_ARGS_${kind}`, message);

function* tokenize(args, options) {
  const longName = (letter) => Object.keys(options).find((name) => options[name].short === letter) ?? letter;
  let index = 0;
  const option = (name, rawName, inline) => {
    const takesNext = inline === undefined && options[name]?.type === "string" && index + 1 < args.length;
    const token = { kind: "option", name, rawName, index, value: takesNext ? args[++index] : inline };
    return { ...token, inlineValue: token.value === undefined ? undefined : !takesNext };
  };
  for (let hasEnded = false; index < args.length; index++) {
    const word = args[index];
    if (hasEnded || word === "-" || word[0] !== "-") yield { kind: "positional", index, value: word };
    else if ((hasEnded = word === "--")) yield { kind: "option-terminator", index };
    else if (word[1] === "-") {
      const [, name, value] = /^--(.[^=]*)(?:=(.*))?$/s.exec(word);
      yield option(name, `--${name}`, value);
    } else {
      for (let at = 1; at < word.length; at++) {
        const name = longName(word[at]);
        const inline = options[name]?.type === "string" && at + 1 < word.length ? word.slice(at + 1) : undefined;
        yield option(name, `-${word[at]}`, inline);
        if (inline !== undefined) break;
      }
    }
  }
}

function check({ name, rawName, value, inlineValue }, option, allowPositionals) {
  const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- "${rawName}"`;
  if (option === undefined)
    throw refuse("UNKNOWN_OPTION", `Unknown option '${rawName}'${allowPositionals ? hint : ""}`);
  const names = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  const wrong = (message) => refuse("INVALID_OPTION_VALUE", message);
  if (option.type === "string" && value === undefined) throw wrong(`Option '${names} <value>' argument missing`);
  if (option.type === "boolean" && value !== undefined) throw wrong(`Option '${names}' does not take an argument`);
  if (inlineValue === false && /^-./.test(value)) throw wrong(`Option '${rawName}' argument is ambiguous.`);
}

function programArguments() {
  const { argv, execArgv } = require("process");
  return argv.slice(execArgv.some((word) => /^(-e|-p|--eval|--print)$/.test(word)) ? 1 : 2);
}

module.exports = function parseArgs(configuration = {}) {
  const { args = programArguments(), strict = true, allowPositionals = !strict, allowNegative = false } = configuration;
  const options = { __proto__: null, ...configuration.options };
  const [tokens, values, positionals] = [[...tokenize(args, options)], Object.create(null), []];
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (!allowPositionals)
        throw refuse(
          "UNEXPECTED_POSITIONAL",
          `Unexpected argument '${token.value}'. This command does not take positional arguments`,
        );
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const isNegated =
        allowNegative && token.name.startsWith("no-") && !(token.name in options) && token.value === undefined;
      if (isNegated) token.name = token.name.slice(3);
      if (strict) check(token, options[token.name], allowPositionals);
      const value = token.value ?? !isNegated;
      values[token.name] = options[token.name]?.multiple ? [...(values[token.name] ?? []), value] : value;
    }
  }
  for (const [name, option] of Object.entries(options))
    if (option.default !== undefined) values[name] ??= option.default;
  return configuration.tokens ? { values, positionals, tokens } : { values, positionals };
};
