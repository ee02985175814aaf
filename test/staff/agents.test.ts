import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Problem } from '../../server/src/domain/problem.ts'
import { loadAgents } from '../support/presets.ts'

const CLEAN =
  '---\nname: Ada\nrole: Builds APIs\nrank: worker\ndomains: [backend, api]\n---\nBe exact.\n\n---\nAlways.\n'

function company(files) {
  const root = mkdtempSync(join(tmpdir(), 'echelon-agents-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text as string)
  }
  return root
}

describe('an agent folder', () => {
  test.each([
    ['a clean file', 'ada/CLAUDE.md', CLEAN],
    ['CRLF and a byte order mark', 'ada/CLAUDE.md', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    [
      'blank lines',
      'ada/CLAUDE.md',
      `\n\n${CLEAN.replace('\nrank', '\n\nrank').replace(']\n---', ']\n\n--- \n')}`,
    ],
    [
      'other letter case',
      'Ada/claude.md',
      CLEAN.replace('rank: worker', 'Rank: WORKER').replace('api]', 'API]'),
    ],
    ['no-break spaces', 'ada/CLAUDE.md', CLEAN.replaceAll(': ', ':\u00A0')],
    ['domains without brackets', 'ada/CLAUDE.md', CLEAN.replace('[backend, api]', 'backend, api')],
  ])('reads the same with %s', (_, path, text) => {
    const root = company({ [path]: text, '.git/HEAD': '', 'notes.txt': '' })
    expect(loadAgents(root)).toEqual([
      {
        id: 'ada',
        name: 'Ada',
        role: 'Builds APIs',
        rank: 'worker',
        domains: ['backend', 'api'],
        instructions: 'Be exact.\n\n---\nAlways.',
        folder: join(root, dirname(path)),
        skills: [],
        writes: 'documents',
        version: 1,
      },
    ])
  })

  test('has a skill for each folder under .claude/skills', () => {
    const root = company({
      'ada/CLAUDE.md': CLEAN,
      'ada/.claude/skills/sql/SKILL.md': '',
      'ada/.claude/skills/README.md': '',
    })
    expect(loadAgents(root)[0].skills).toEqual(['sql'])
  })

  test.each([
    ['no front matter', { 'ada/CLAUDE.md': 'Be exact.' }, 'no front matter'],
    ['unclosed front matter', { 'ada/CLAUDE.md': '---\nname: Ada' }, 'no front matter'],
    ['broken YAML', { 'ada/CLAUDE.md': CLEAN.replace('Builds', 'Builds:') }, 'line 3'],
    ['an unknown rank', { 'ada/CLAUDE.md': CLEAN.replace('worker', 'intern') }, 'rank must be one of ceo,'],
    ['no name', { 'ada/CLAUDE.md': CLEAN.replace('name: Ada\n', '') }, 'name must be'],
    ['no CLAUDE.md', { 'ada/notes.md': '' }, 'Cannot read'],
  ])('with %s is a problem that names the file', (_, files, cause) => {
    const root = company(files)
    const load = () => loadAgents(root)
    expect(load).toThrow(Problem)
    expect(load).toThrow(join(root, 'ada/CLAUDE.md'))
    expect(load).toThrow(cause)
  })
})
