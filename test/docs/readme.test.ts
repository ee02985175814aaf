import { expect, test } from 'vitest'
import { pageAt } from './pages.ts'

/** All that does not depend on the language. Korean puts a sentence's parts in another order. */
function outline({ source, headings, blocks, spans, links }) {
  return {
    sections: headings.map(({ depth }) => depth),
    points: source.match(/^(- |\| )/gm).length,
    commands: blocks.map(({ text }) => text.replaceAll(/"[^"]*"/g, '"…"')),
    code: spans.toSorted(),
    links: links.map((link) => link.replace('.ko.', '.')).toSorted(),
    ratios: source.match(/\d[\d.,]*(?=×|배| ms|%)/g).toSorted(),
  }
}

test('the Korean README has the sections, commands, links and figures of the English one', () => {
  expect(outline(pageAt('README.ko.md'))).toEqual(outline(pageAt('README.md')))
})
