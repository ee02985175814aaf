import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { whoCovers } from '../../server/src/pipeline/core/chain.ts'
import { loadAgents } from '../support/presets.ts'

const roster = loadAgents()

// Each worker's own domain, leader and kind of output.
const WORKERS = {
  'api-dev': ['api', 'backend-lead', 'code'],
  'backend-dev': ['backend', 'backend-lead', 'code'],
  'data-analyst': ['analytics', 'generalist-lead', 'documents'],
  dba: ['database', 'backend-lead', 'code'],
  devops: ['devops', 'backend-lead', 'code'],
  'frontend-dev': ['frontend', 'frontend-lead', 'code'],
  'generalist-dev': ['general', 'generalist-lead', 'code'],
  'mobile-dev': ['mobile', 'mobile-lead', 'code'],
  perf: ['performance', 'backend-lead', 'code'],
  'security-researcher': ['security', 'security-lead', 'documents'],
  'tech-writer': ['docs', 'generalist-lead', 'documents'],
}

const idsOf = (rank) => roster.filter((agent) => agent.rank === rank).map(({ id }) => id)
const frontMatter = (...path) => parse(/^---\n(.*?)\n---\n+\S/s.exec(readFileSync(join(...path), 'utf8'))![1])

test('every post is filled', () => {
  expect(idsOf('ceo')).toEqual(['ceo'])
  expect(idsOf('officer')).toEqual(['cfo', 'cto', 'pm'])
  expect(new Set(idsOf('leader'))).toEqual(new Set(Object.values(WORKERS).map(([, leader]) => leader)))
  expect(idsOf('worker')).toEqual(Object.keys(WORKERS))
  expect(idsOf('evaluator')).toEqual(['qa'])
})

test('no two agents of one rank share a domain word', () => {
  const claims = roster.flatMap(({ rank, domains }) => domains.map((word) => `${rank} ${word}`))
  expect(claims).toEqual([...new Set(claims)])
})

test.each(Object.entries(WORKERS))('%s gets its work through its leader', (id, [domain, leader, writes]) => {
  const { domains, folder } = roster.find((agent) => agent.id === id)!
  expect(domains[0]).toBe(domain)
  expect(frontMatter(folder, 'CLAUDE.md').writes).toBe(writes)
  expect(roster.find((agent) => agent.id === leader)!.domains).toEqual(expect.arrayContaining(domains))
  for (const word of domains) {
    const chain = (['leader', 'worker'] as const).map((rank) => whoCovers({ roster } as any, rank, word))
    expect(chain).toEqual([leader, id])
  }
})

test.each(roster)('$id has skills that say when to use them', (agent) => {
  expect([1, 2]).toContain(agent.skills.length)
  for (const name of agent.skills) {
    expect(frontMatter(agent.folder, '.claude/skills', name, 'SKILL.md')).toEqual({
      name,
      description: expect.stringMatching(/\. Use (when|before) /),
    })
  }
})
