//! A tokio server that renders each page in a fresh realm, so that no request sees what another left behind.

use std::error::Error;
use std::time::Duration;

use carnot::{Engine, Function, Promise, Script};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

const PAGE: &str = "async path => {
    globalThis.visits = (globalThis.visits ?? 0) + 1;
    return `${path}: ${await stockOf(path)} in stock, visit ${visits}\\n`;
}";

/// Stands for a database.
async fn stock_of(item: String) -> usize {
    tokio::time::sleep(Duration::from_millis(1)).await;
    item.len()
}

async fn render(engine: &Engine, page: &Script, path: &str) -> carnot::Result<String> {
    let realm = engine.new_realm()?;
    realm.set_global("stockOf", stock_of)?;
    realm.run::<Function>(page)?.call::<Promise>((path,))?.settled().await
}

async fn answer(engine: Engine, page: Script, mut connection: TcpStream) -> Outcome<()> {
    let mut lines = BufReader::new((&mut connection).take(8192)).lines();
    let request = lines.next_line().await?.unwrap_or_default();
    while lines.next_line().await?.is_some_and(|header| !header.is_empty()) {}
    let response = match render(&engine, &page, request.split(' ').nth(1).unwrap_or("/")).await {
        Ok(body) => format!("HTTP/1.0 200 OK\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n{body}"),
        Err(_) => "HTTP/1.0 500 Internal Server Error\r\n\r\n".to_owned(),
    };
    Ok(connection.write_all(response.as_bytes()).await?)
}

async fn serve(listener: TcpListener) -> Outcome<()> {
    let engine = Engine::builder().memory_limit(256 << 20).time_limit(Duration::from_secs(1)).build();
    let page = engine.compile(PAGE)?;
    loop {
        tokio::spawn(answer(engine.clone(), page.clone(), listener.accept().await?.0));
    }
}

#[tokio::main]
async fn main() -> Outcome<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("Listening on http://{}", listener.local_addr()?);
    serve(listener).await
}

#[tokio::test(flavor = "multi_thread")]
async fn requests_share_nothing() -> Outcome<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    tokio::spawn(serve(listener));
    for _ in 0..3 {
        let (mut connection, mut response) = (TcpStream::connect(address).await?, String::new());
        connection.write_all(b"GET /pears HTTP/1.0\r\n\r\n").await?;
        connection.read_to_string(&mut response).await?;
        assert!(response.ends_with("/pears: 6 in stock, visit 1\n"), "{response}");
    }
    Ok(())
}
