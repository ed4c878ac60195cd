//! `#url`: parsing and changing URLs, by <https://url.spec.whatwg.org/>.

use std::sync::Arc;

use carnot::{Object, Result};
use url::{Url, form_urlencoded, quirks};

use super::export;
use crate::host::Host;

pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    export!(exports, host {
        "change": |href: String, part: String, value: String| Url::parse(&href).ok().map(|url| parts(&change(url, &part, &value))),
        "decodeForm": |query: String| form_urlencoded::parse(query.as_bytes()).into_owned().collect::<Vec<_>>(),
        "domainToASCII": |domain: String| quirks::domain_to_ascii(&domain),
        "domainToUnicode": |domain: String| quirks::domain_to_unicode(&domain),
        "encodeForm": |pairs: Vec<(String, String)>| form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish(),
        "parse": |text: String, base: Option<String>| base.map_or_else(|| Url::parse(&text), |base| Url::parse(&base)?.join(&text)).ok().map(|url| parts(&url)),
    })
}

/// In the order that `URL` lists them.
fn parts(url: &Url) -> Vec<String> {
    let origin = quirks::origin(url);
    let getters = [
        quirks::protocol,
        quirks::username,
        quirks::password,
        quirks::host,
        quirks::hostname,
        quirks::port,
        quirks::pathname,
        quirks::search,
        quirks::hash,
    ];
    [url.as_str(), &origin].into_iter().chain(getters.map(|get| get(url))).map(str::to_owned).collect()
}

/// As the standard says, a value that does not fit changes nothing.
fn change(mut url: Url, part: &str, value: &str) -> Url {
    match part {
        "protocol" => _ = quirks::set_protocol(&mut url, value),
        "username" => _ = quirks::set_username(&mut url, value),
        "password" => _ = quirks::set_password(&mut url, value),
        "host" => _ = quirks::set_host(&mut url, value),
        "hostname" => _ = quirks::set_hostname(&mut url, value),
        "port" => _ = quirks::set_port(&mut url, value),
        "pathname" => quirks::set_pathname(&mut url, value),
        "search" => quirks::set_search(&mut url, value),
        _ => quirks::set_hash(&mut url, value),
    }
    url
}
