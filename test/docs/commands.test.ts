import { expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { readPage } from '../../scripts/rig/markdown.ts'
import { loadConfig } from '../../server/src/config/config.ts'
import { scratchFolder } from '../support/scratch.ts'
import { commandsIn, echelonArguments, refusalOf } from './command-lines.ts'
import { PAGES, SOURCES } from './pages.ts'

/** The changelog also names what is gone. */
const CURRENT = PAGES.filter(({ file }) => file !== 'CHANGELOG.md')

/** A sentence may name a command without all that it needs. */
const INCOMPLETE = /^commander\.(missingArgument|optionMissingArgument|missingMandatoryOptionValue|help)$/

function scriptsOf({ blocks }) {
  return blocks.flatMap(({ language, text }) => {
    if (language === 'crontab') return text.match(/(?<=^(?!#)(\S+ ){5}).*/gm) ?? []
    return language === 'sh' ? [text] : []
  })
}

/** In a sentence, `RUN`, `<run>` and `[TEXT]` stand for a value, and `…` for the rest. */
function filledIn(span) {
  return span
    .replaceAll(/ ?(…|\.\.\.)/g, '')
    .replaceAll(/\[(-[^\]]*)\]/g, '$1')
    .replaceAll(/(?<= )(\[[^\]]*\]|<[^>]*>|[A-Z][A-Z_]*)(?= |$)/g, '1')
}

async function refusals(page) {
  const spans = page.spans.filter((span) => /^(npx )?echelon (?![A-Z])/.test(span))
  const examples = [
    ...scriptsOf(page).map((script) => ({ script, isWhole: true })),
    ...spans.map((span) => ({ script: filledIn(span), isWhole: false })),
  ]
  const found = []
  for (const { script, isWhole } of examples) {
    for (const args of commandsIn(script).map(echelonArguments)) {
      const refusal = args && (await refusalOf(args))
      if (refusal && (isWhole || !INCOMPLETE.test(refusal.code)))
        found.push(`${page.file}: echelon ${args.join(' ')}: ${refusal.message.split('\n')[0]}`)
    }
  }
  return found
}

test('the command line takes every command that the manual prints', async () => {
  const found = []
  for (const page of CURRENT) found.push(...(await refusals(page)))
  expect(found).toEqual([])
})

test('an unknown command, flag or value is found wherever it stands', async () => {
  const source = [
    'Use `echelon diff RUN`, `echelon accept`, `echelon project sett NAME` or `echelon diff RUN --old`.',
    '```sh\nA=b npx echelon acept 4 # why\ncd x && eval "$(echelon env --fish)"',
    'echelon accept\nnpm start -- --wan\nechelon show four\n```',
    '```crontab\n0 7 * * * node bin/echelon.mjs status --long\n```',
  ].join('\n')
  expect((await refusals(readPage('sample.md', source))).map((line) => line.split(': ')[1])).toEqual([
    'echelon acept 4',
    'echelon env --fish',
    'echelon accept',
    'echelon start --wan',
    'echelon show four',
    'echelon status --long',
    'echelon project sett 1',
    'echelon diff 1 --old',
  ])
})

test('every `npm run` in a block of commands is one of our scripts', () => {
  const unknown = CURRENT.flatMap((page) =>
    scriptsOf(page)
      .flatMap(commandsIn)
      .filter(([program, verb, name]) => program === 'npm' && verb === 'run' && !(name in manifest.scripts))
      .map((words) => `${page.file}: ${words.join(' ')}`),
  )
  expect(unknown).toEqual([])
})

test('every setting that the manual names is one that Echelon reads or sets', () => {
  const folder = scratchFolder()
  const isKnown = (name) =>
    SOURCES.some(({ text }) => text.includes(name)) ||
    loadConfig({ HOME: folder, ECHELON_HOME: folder, [name]: 'claude' }, folder).unknownNames.length === 0
  expect(isKnown('ECHELON_ADAPTOR')).toBe(false)
  const unknown = CURRENT.flatMap(({ file, source }) =>
    [...new Set<string>(source.match(/\bECHELON_[A-Z_]*[A-Z]\b/g))]
      .filter((name) => !isKnown(name))
      .map((name) => `${file}: ${name}`),
  )
  expect(unknown).toEqual([])
})
