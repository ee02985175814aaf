import { expect } from 'vitest'
import { lendBrowsers } from '../../server/src/workspace/worktree/browsers.ts'
import { place, put, reached, refused, sandboxTest } from './rig.ts'

sandboxTest(
  "a command finds the user's Playwright browsers, cannot change them, and can add its own",
  async () => {
    const { at, cwd, env, tryAll } = place()
    put(at('user/.cache/ms-playwright/chromium-1200/chrome'), 'content')
    const folder = '.git/caches/playwright'
    await lendBrowsers(env, cwd)
    const allowed = { read: `grep content ${folder}/chromium-1200/chrome`, add: `mkdir ${folder}/webkit-1` }
    const denied = { change: `touch ${folder}/chromium-1200/chrome` }
    const output = await tryAll({ ...allowed, ...denied })
    expect([reached(output), refused(output)]).toEqual([Object.keys(allowed), Object.keys(denied)])
  },
)
