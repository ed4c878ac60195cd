"use strict";

const { domainToASCII, domainToUnicode } = require("#url");
const { URL, URLSearchParams } = require("#web/url");

const errors = () => require("#errors");

function fileURLToPath(given) {
  if (typeof given !== "string" && typeof given?.href !== "string")
    throw errors().invalidType("path", "of type string or an instance of URL", given);
  const { hostname, pathname, protocol } = typeof given === "string" ? new URL(given) : given;
  if (protocol !== "file:") throw errors().coded(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  if (hostname !== "")
    throw errors().coded(TypeError, "ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty');
  if (/%2f/i.test(pathname))
    throw errors().coded(TypeError, "ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded / characters");
  return decodeURIComponent(pathname);
}

function pathToFileURL(path) {
  const absolute = require("path")
    .resolve(path)
    .replace(/[^/]$/, path.endsWith("/") ? "$&/" : "$&");
  const escape = (letter) => `%${letter.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return new URL(`file://${absolute.replace(/[\0- #%?[\\\]^|~]/g, escape)}`);
}

function urlToHttpOptions(url) {
  const { hash, hostname, href, password, pathname, port, protocol, search, username } = url;
  const auth = username || password ? { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` } : {};
  return {
    protocol,
    hostname: hostname.replace(/^\[|\]$/g, ""),
    hash,
    search,
    pathname,
    path: pathname + search,
    href,
    ...(port && { port: Number(port) }),
    ...auth,
  };
}

const SLASHED = /^(https?|ftp|gopher|file|wss?):$/;

/** The parts of a URL in the older interface, which also takes relative ones. */
function Url() {
  for (const part of "protocol slashes auth host port hostname hash search query pathname path href".split(" "))
    this[part] = null;
}

function parse(text, parsesQuery, slashesDenoteHost) {
  if (text instanceof Url) return text;
  const plain = errors()
    .checkString(text, "url")
    .trim()
    .replace(/^[^?#]*/, (start) => start.replaceAll("\\", "/"));
  const [, scheme, body, search, hash] = /^([a-z0-9.+-]+:)?([^?#]*)(\?[^#]*)?(#.*)?$/is.exec(plain);
  const protocol = scheme?.toLowerCase();
  const slashes = body.startsWith("//") && Boolean(protocol || slashesDenoteHost);
  const hasHost = slashes || (protocol !== undefined && !SLASHED.test(protocol) && protocol !== "javascript:");
  const [, auth, name, port, rest] = hasHost
    ? /^(?:\/\/)?(?:([^/]*)@)?(\[[^\]]*\]|[^/:]*)(?::(\d*)(?=\/|$))?(.*)$/s.exec(body)
    : Object.assign([], { 4: body });
  const escape = (part) =>
    part?.replace(/[\t\n\r "'<>\\^`{|}]/g, (letter) => (letter === "'" ? "%27" : encodeURIComponent(letter)));
  const parts = {
    protocol,
    slashes: slashes || null,
    auth: auth && decodeURIComponent(auth),
    port: port || null,
    hash: escape(hash),
    search: escape(search),
  };
  Object.assign(parts, {
    host: name?.toLowerCase().concat(port ? `:${port}` : ""),
    hostname: name?.toLowerCase().replace(/^\[|\]$/g, ""),
  });
  parts.pathname = escape(rest.replace(/^:/, hasHost ? "/:" : ":")) || (name && SLASHED.test(protocol) ? "/" : null);
  parts.query = parsesQuery ? require("querystring").parse(search?.slice(1)) : parts.search?.slice(1);
  const url = new Url();
  for (const part in parts) url[part] = parts[part] ?? null;
  return Object.assign(url, { path: (url.pathname ?? "") + (url.search ?? "") || null, href: format(url) });
}

function formatStandard(given, { auth = true, fragment = true, search = true }) {
  return Object.assign(
    new URL(given),
    !auth && { username: "", password: "" },
    !fragment && { hash: "" },
    !search && { search: "" },
  ).href;
}

function format(given, options) {
  if (given instanceof URL) return formatStandard(given, options ?? {});
  const { auth, hash, host, hostname, pathname, port, protocol, query, search, slashes } =
    typeof given === "string" ? parse(given) : given;
  const prefixed = (mark, text) => (!text ? "" : text.startsWith(mark) ? text : mark + text);
  const scheme = protocol ? protocol.replace(/:?$/, ":") : "";
  const place =
    host ||
    (hostname ? (hostname.includes(":") ? `[${hostname}]` : hostname) + prefixed(":", port && String(port)) : "");
  const authority = (auth && place ? `${encodeURIComponent(auth).replaceAll("%3A", ":")}@` : "") + place;
  const path = (pathname ?? "").replace(/[#?]/g, encodeURIComponent);
  const start =
    slashes || (SLASHED.test(scheme) && (place || scheme === "file:"))
      ? `//${authority}${prefixed("/", path)}`
      : authority + path;
  return (
    scheme +
    start +
    prefixed("?", search || require("querystring").stringify(query)).replaceAll("#", "%23") +
    prefixed("#", hash)
  );
}

function resolve(from, to) {
  const url = new URL(to, new URL(from, "relative://"));
  if (url.protocol !== "relative:") return url.href;
  const reference = url.href.slice(url.host ? "relative:".length : "relative://".length);
  return from.startsWith("/") || to.startsWith("/") ? reference : reference.replace(/^\//, "");
}

Object.assign(Url.prototype, {
  format() {
    return format(this);
  },
  resolve(relative) {
    return resolve(this.href, relative);
  },
});

const ucs2 = {
  decode: (text) => Array.from(text, (letter) => letter.codePointAt(0)),
  encode: (points) => String.fromCodePoint(...points),
};
const labelwise = (pattern, convert) => (text) =>
  text.replace(/[^.@]+(?!.*@)/g, (label) => (pattern.test(label) && convert(label)) || label);

module.exports = {
  URL,
  URLSearchParams,
  Url,
  domainToASCII,
  domainToUnicode,
  fileURLToPath,
  format,
  parse,
  pathToFileURL,
  resolve,
  urlToHttpOptions,
};
Object.defineProperty(module.exports, "domains", {
  value: { toASCII: labelwise(/[^\0-~]/, domainToASCII), toUnicode: labelwise(/^xn--/, domainToUnicode), ucs2 },
});
