import { expect, test } from 'vitest'
import { startClaudeCompany } from '../support/claude-company.ts'

test("Claude Code's request carries an edited agent's new instructions and skills, and nobody else's", async () => {
  const sent = []
  let editInFlight
  const { company } = await startClaudeCompany(async ({ agent, kind }, { raw }) => {
    sent.push({ agent, raw })
    if (kind === 'work') await (editInFlight ??= edit('backend-dev', 'later'))
  })
  async function edit(id, word) {
    const files = {
      'CLAUDE.md': `Always say ${word}-persona.`,
      [`.claude/skills/${word}-skill/SKILL.md`]: `---\nname: ${word}-skill\ndescription: Use for ${word}-craft\n---\nDo it.`,
    }
    const run = await company.order('Save it', { staffing: { action: 'save', id, files } })
    expect((await company.settled(run)).status).toBe('done')
  }
  const heard = (id) => sent.filter(({ agent }) => agent === id).map(({ raw }) => raw)

  await edit('backend-dev', 'walrus')
  await edit('backend-lead', 'heron')
  expect((await company.complete()).status).toBe('done')

  // The second request of the call comes after the edit in flight, and is as the first.
  expect(heard('backend-dev').length).toBeGreaterThan(1)
  for (const raw of heard('backend-dev')) {
    for (const own of ['walrus-persona', 'walrus-skill', 'walrus-craft']) expect(raw).toContain(own)
    expect(raw).not.toMatch(/heron-|later-(persona|skill)|# Backend developer/)
  }
  expect(heard('backend-lead')[0]).toContain('heron-persona')
  const others = sent.filter(({ agent }) => agent !== 'backend-dev')
  expect(others.map(({ agent }) => agent)).toEqual(expect.arrayContaining(['ceo', 'qa']))
  for (const { raw } of others) expect(raw).not.toMatch(/walrus-|later-(persona|skill)/)
})
