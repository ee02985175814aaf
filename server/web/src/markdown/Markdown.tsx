// marked only splits the text into tokens. No HTML string is ever made, so none can be injected.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import type { ComponentChildren, VNode } from 'preact'
import { useMemo } from 'preact/hooks'

/** Some patterns take the lexer quadratic time, so a longer text is shown as it is. */
const LONGEST = 20_000
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", nbsp: '\u00a0' }

export function Markdown({ text }: { text: string }): VNode {
  const content = useMemo(
    () =>
      text.length > LONGEST ? (
        <p class="plain">{text}</p>
      ) : (
        nodes(new Lexer({ gfm: true, breaks: true }).lex(text))
      ),
    [text],
  )
  return <div class="prose">{content}</div>
}

function nodes(tokens: Token[]): ComponentChildren {
  return (tokens as MarkedToken[]).map(node)
}

function node(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
    case 'def':
      return null
    case 'text':
      return token.tokens
        ? nodes(token.tokens)
        : token.text.replaceAll(
            /&(#?\w+);/g,
            (raw, name) => (Object.hasOwn(ENTITIES, name) && ENTITIES[name]) || raw,
          )
    case 'escape':
      return token.text
    case 'paragraph':
      return <p>{nodes(token.tokens)}</p>
    // An agent's headings are no part of the page's outline.
    case 'heading':
      return <p class="prose-heading">{nodes(token.tokens)}</p>
    case 'strong':
      return <strong>{nodes(token.tokens)}</strong>
    case 'em':
      return <em>{nodes(token.tokens)}</em>
    // Korean writes ranges as 1~3, and two of those are no strike-through.
    case 'del':
      return token.raw.startsWith('~~') ? <del>{nodes(token.tokens)}</del> : ['~', nodes(token.tokens), '~']
    case 'codespan':
      return <code>{token.text}</code>
    case 'code':
      return (
        <pre class="output" tabIndex={0}>
          {token.text}
        </pre>
      )
    case 'blockquote':
      return <blockquote>{nodes(token.tokens)}</blockquote>
    case 'br':
      return <br />
    case 'hr':
      return <hr />
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ '
    case 'list': {
      const items = token.items.map((item) => <li>{nodes(item.tokens)}</li>)
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>
    }
    case 'table':
      return table(token)
    case 'link':
      return link(token.href, nodes(token.tokens))
    // Loading one would tell its host what an agent put in the address.
    case 'image':
      return `[${token.text || token.href}]`
    default:
      return token.raw
  }
}

function link(href: string, label: ComponentChildren): ComponentChildren {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return label
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  )
}

function table({ header, rows }: Tokens.Table): VNode {
  return (
    <div class="prose-table" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {header.map((cell) => (
              <th>{nodes(cell.tokens)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>{nodes(cell.tokens)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
