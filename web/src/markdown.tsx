import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChild, JSX } from "preact";
import { useMemo } from "preact/hooks";

// Past this, text is shown plain: parsing would hold up the page.
const longest = 100_000;

/** Shows Markdown. HTML in it stays text, and an image is a link that is not fetched. */
export function Markdown({ text }: { text: string }): JSX.Element {
  const content = useMemo(() => {
    try {
      return text.length > longest ? undefined : all(new Lexer({ gfm: true, breaks: true }).lex(text));
    } catch {
      return undefined; // nested too deeply
    }
  }, [text]);
  return <div class="markdown">{content ?? <pre>{text}</pre>}</div>;
}

const all = (tokens: Token[] = []): ComponentChild[] => tokens.map((token) => one(token as MarkedToken));

/** Links to a web or mail address. With any other kind it shows only its children. */
export function WebLink({ href, children }: { href: string; children: ComponentChild }): JSX.Element {
  return /^(https?:\/\/|mailto:)/i.test(href) ? <a href={href} title={href} target="_blank" rel="noopener noreferrer">{children}</a> : <>{children}</>;
}

const entities = new Map<string, string>();

/** Turns references such as &amp; into their characters. The parser is given nothing but the reference. */
function decoded(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    if (!entities.has(entity)) entities.set(entity, new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent);
    return entities.get(entity) ?? entity;
  });
}

const row = (cells: Tokens.TableCell[]): JSX.Element => <tr>{cells.map((cell) => (cell.header ? <th>{all(cell.tokens)}</th> : <td>{all(cell.tokens)}</td>))}</tr>;

function one(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    case "heading":
      return <h3>{all(token.tokens)}</h3>;
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "blockquote":
      return <blockquote>{all(token.tokens)}</blockquote>;
    case "list":
      return token.ordered ? <ol start={Number(token.start)}>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>;
    case "list_item":
      return <li>{all(token.tokens)}</li>;
    case "table":
      return <table><thead>{row(token.header)}</thead><tbody>{token.rows.map(row)}</tbody></table>;
    case "strong":
      return <strong>{all(token.tokens)}</strong>;
    case "em":
      return <em>{all(token.tokens)}</em>;
    case "del":
      return <del>{all(token.tokens)}</del>;
    case "link":
      return <WebLink href={decoded(token.href)}>{all(token.tokens)}</WebLink>;
    case "image":
      return <WebLink href={decoded(token.href)}>{`[image: ${token.text || token.href}]`}</WebLink>;
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    case "text":
      return token.tokens ? all(token.tokens) : decoded(token.text);
    case "checkbox":
      return <input type="checkbox" checked={token.checked} disabled />;
    case "escape":
      return token.text;
    default:
      return token.raw;
  }
}
