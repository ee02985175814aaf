// A page of the manual, as its examples, links and headings.
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { marked, type MarkedToken } from 'marked'
import { ROOT } from '../../server/src/system/installation.ts'

export interface Block {
  language: string
  text: string
  /** The comment that stands just before it, such as `not run: needs Tailscale`. */
  note: string
}

export interface Page {
  file: string
  source: string
  blocks: Block[]
  /** Code inside a sentence or a table. */
  spans: string[]
  /** Of pictures too. */
  links: string[]
  headings: { depth: number; anchor: string }[]
}

export function readPage(file: string, source = readFileSync(path.join(ROOT, file), 'utf8')): Page {
  const page: Page = { file, source, blocks: [], spans: [], links: [], headings: [] }
  const names: string[] = []
  let note = ''
  void marked.walkTokens(marked.lexer(source), (any) => {
    const token = any as MarkedToken
    if (token.type === 'code') page.blocks.push({ language: token.lang ?? '', text: token.text, note })
    if (token.type === 'codespan') page.spans.push(token.text)
    if (token.type === 'link' || token.type === 'image') page.links.push(token.href)
    if (token.type === 'heading') {
      const name = anchorOf(token.text)
      const earlier = names.filter((other) => other === name).length
      page.headings.push({ depth: token.depth, anchor: earlier > 0 ? `${name}-${earlier}` : name })
      names.push(name)
    }
    if (token.type === 'html') {
      page.links.push(...(token.text.match(/(?<=\b(?:href|src|srcset)=")[^"]+/g) ?? []))
      note = /<!-- ((?:not )?run\b.*?) -->/.exec(token.text)?.[1] ?? note
    } else if (token.type !== 'space') note = ''
  })
  return page
}

/** As GitHub names a heading. */
function anchorOf(heading: string): string {
  return heading
    .replaceAll(/\]\([^)]*\)/g, '')
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-')
}
