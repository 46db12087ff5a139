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

function linked(href: string, label: ComponentChild): ComponentChild {
  return /^(https?:\/\/|mailto:)/i.test(href) ? <a href={href} title={href} target="_blank" rel="noopener noreferrer">{label}</a> : label;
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
      return linked(token.href, all(token.tokens));
    case "image":
      return linked(token.href, `[image: ${token.text || token.href}]`);
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    case "text":
      return token.tokens ? all(token.tokens) : token.text;
    case "escape":
      return token.text;
    default:
      return token.raw;
  }
}
