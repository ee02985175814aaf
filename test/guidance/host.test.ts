import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { hostFacts } from '../../server/src/guidance/host.ts'
import { hostText } from '../../server/src/prompts/parts/host.ts'
import { scratchFolder } from '../support/scratch.ts'

test('a planner is told the tools that work, their versions, and what is missing', async () => {
  const bin = scratchFolder()
  const programs = {
    go: 'echo go version go1.22.3 linux/amd64',
    python3: 'case $2 in *ensurepip*) exit 1;; esac; echo 3.12.1',
    java: 'echo Unable to locate a Java Runtime >&2; exit 1',
    make: 'exit 1',
  }
  for (const [name, script] of Object.entries(programs))
    writeFileSync(path.join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })

  const text = hostText({ run: {}, host: await hostFacts({ PATH: bin }, true) } as never)
  expect(text).toContain(process.arch)
  expect(text).toContain('On PATH: python3 3.12.1, go 1.22.3, make')
  expect(text).toMatch(/Not there: node, .*python, .*java, .*python3 -m venv/)
  expect(text).toContain('no `sudo`')
  expect(hostText({ run: {}, host: await hostFacts({ PATH: bin }, false) } as never)).toContain(
    'There is no sandbox',
  )
})
