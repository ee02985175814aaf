import { existsSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { readPage } from '../../scripts/rig/markdown.ts'
import { ROOT } from '../../server/src/system/installation.ts'
import { pageAt, PAGES, SOURCES } from './pages.ts'

function brokenLinks({ file, links, headings }) {
  return links.filter((link) => {
    if (/^(https?|mailto):/.test(link)) return false
    const [name, anchor] = decodeURI(link).split('#')
    const target = path.join(path.dirname(file), name)
    if (!existsSync(path.join(ROOT, target))) return true
    return anchor && !(name ? pageAt(target)?.headings : headings)?.some((one) => one.anchor === anchor)
  })
}

test('every link and picture leads to a file and a heading that exist', () => {
  expect(PAGES.flatMap((page) => brokenLinks(page).map((link) => `${page.file}: ${link}`))).toEqual([])
})

/** Files of the user's repository, and not of ours. */
const IN_A_PROJECT = ['docs/DASHBOARD.md', 'docs/notes.md']

test('so does every page that the product sends people to', () => {
  const broken = SOURCES.flatMap(({ file, text }) => {
    const named = text.match(/(?<![\w/])docs\/[\w-]+\.md(#[\w-]+)?/g) ?? []
    const links = named.filter((link) => !IN_A_PROJECT.includes(link))
    return brokenLinks({ file: 'README.md', links, headings: [] }).map((link) => `${file}: ${link}`)
  })
  expect(broken).toEqual([])
})

test('the index lists every page', () => {
  const listed = pageAt('docs/README.md').links.map((link) => path.join('docs', link.split('#')[0]))
  const pages = PAGES.map(({ file }) => file).filter((file) => /^docs\/(?!README)/.test(file))
  expect(pages.filter((file) => !listed.includes(file))).toEqual([])
})

test('a missing page, heading or picture is found', () => {
  const source = `# Which \`.env\`?\n\n[a](#which-env) [b](#other) [c](cli.md) [d](gone.md)

| Cell |\n| - |\n| [e](cli.md#gone) |\n\n<img src="images/gone.png">`
  expect(brokenLinks(readPage('docs/sample.md', source))).toEqual([
    '#other',
    'gone.md',
    'cli.md#gone',
    'images/gone.png',
  ])
})
