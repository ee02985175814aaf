// The pinned Claude Code, interactive in tmux, with a scripted model.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import { claudeVariables, projectClis } from '../../scripts/scripted-model/project-clis.ts'
import { startScriptedModel } from '../../scripts/scripted-model/server.ts'
import { foundCompany, until } from '../support/company.ts'
import { answersOf, terminalsOf, noticesOf, withTmux } from './rig.ts'

withTmux(
  'Claude Code is given a prompt whole, answers by MCP or by command, and has no dialog answered for it',
  async () => {
    const seen: { prompt: string; raw: string }[] = []
    const model = await startScriptedModel(({ prompt, tools, toolResults, raw }) => {
      const replyTo = Number(/replyTo: (\d+)/.exec(prompt)?.[1])
      if (!replyTo || !tools.includes('Bash') || toolResults.length > 0) return { text: 'Finished.' }
      seen.push({ prompt, raw })
      const bash = (command) => ({ tools: [{ name: 'Bash', input: { command } }] })
      if (prompt.includes('by command')) return bash(`echelon reply ${replyTo} "명령으로 답합니다"`)
      if (prompt.includes('needs leave')) return bash('touch unapproved')
      return { tools: [{ name: 'mcp__echelon__sessions_send', input: { replyTo, message: '확인했습니다' } }] }
    })
    onTestFinished(() => model.close())
    const company = await foundCompany({}, claudeVariables(model.url))
    const { env } = company
    env.PATH = [await projectClis(), env.PATH].join(path.delimiter)
    const { tmux, session, project } = terminalsOf(company)
    const folder = project('My Shop (2)')
    const signedIn = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY.slice(-20)] },
    }
    writeFileSync(
      path.join(env.HOME, '.claude.json'),
      JSON.stringify({ ...signedIn, projects: { [folder]: { hasTrustDialogAccepted: true } } }),
    )
    // The project's own Supabase is not the company's.
    writeFileSync(path.join(folder, '.env'), 'SUPABASE_DB_URL=not-echelons\n')
    mkdirSync(path.join(env.HOME, '.claude'))
    writeFileSync(
      path.join(env.HOME, '.claude', 'settings.json'),
      JSON.stringify({ permissions: { allow: ['Bash(echelon reply:*)'] } }),
    )
    await session('add', 'shop', folder, '--template', '--description', 'Sells tea.')
    await company.start()

    const text = '/clear 는 명령이 아닙니다.\n\n둘째 줄: "따옴표" $HOME\n셋째 줄'
    await session('prompt', 'shop', text)
    await session('start', 'shop')
    const answers = (count) => until(async () => (await answersOf(company)).at(count - 1))
    expect(await answers(1)).toMatchObject({ content: '확인했습니다', agent_id: '@shop' })
    expect(seen).toEqual([
      { prompt: expect.stringContaining(text), raw: expect.stringContaining('Sells tea.') },
    ])

    await session('prompt', 'shop', 'Answer by command')
    expect(await answers(2)).toMatchObject({ content: '명령으로 답합니다' })

    expect((await session('health')).stdout).toBe('shop: running')
    await session('prompt', 'shop', 'This needs leave')
    await until(async () => (await tmux.screen('shop')).includes('Do you want to proceed?'))
    expect(await until(async () => (await noticesOf(company)).find((event) => event !== 'down'))).toBe(
      'asking',
    )
    expect((await session('health')).stdout).toMatch(/waits at a dialog.*touch unapproved/s)
    await session('prompt', 'shop', '1')
    await until(async () => (await company.sql(`select from mail where text = '1'`)).length > 0)
    // The mail waits for the answer to the question.
    await sleep(2500)
    expect(await company.sql(`select state from mail where text = '1'`)).toEqual([{ state: 'waiting' }])
    await tmux.press('shop', 'Escape')
    await until(
      async () => (await company.sql(`select from mail where text = '1' and state = 'done'`)).length > 0,
    )
    expect((await session('stop', 'shop')).stdout).toBe('shop: stopped')
    expect(existsSync(path.join(folder, 'unapproved'))).toBe(false)
  },
)
