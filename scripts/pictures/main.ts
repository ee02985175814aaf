import { rm } from 'node:fs/promises'
import path from 'node:path'
import { Command } from 'commander'
import { execa } from 'execa'
import type { Browser } from 'playwright-core'
import { print, warn } from '../../server/src/cli/terminal/print.ts'
import type { Language } from '../../server/src/domain/runs/run.ts'
import { launchBrowser } from '../rig/browser.ts'
import { makeFolder } from '../rig/folder.ts'
import { openReader, type Reader } from './reader.ts'
import { orderFromPhone, showChange } from './scenes.ts'
import { BINARY_UNITS, SOURCE } from './story.ts'
import { linesNotPrinted, takeStep, tutorialSteps } from './tutorial.ts'

const { from } = new Command('npm run pictures --')
  .description(
    'Follows the tutorial on the real bytes.js with a scripted model, prints what each command printed, ' +
      'and takes the pictures in docs/images. Exits 1 if the tutorial shows a line that was not printed.',
  )
  .option('--from <repository>', 'where to clone bytes.js from', SOURCE.url)
  .parse()
  .opts<{ from: string }>()

/** The sample's `npm install` needs this machine's way to the registry. */
const network = Object.fromEntries(
  ['NODE_EXTRA_CA_CERTS', 'https_proxy', 'HTTPS_PROXY'].flatMap((name) => {
    const value = process.env[name]
    return value ? [[name, value]] : []
  }),
)

await using browser = await launchBrowser()
await asReader('en', (reader) => followTutorial(reader, browser))
await asReader('ko', (reader) => orderInKorean(reader, browser))

async function asReader(language: Language, act: (reader: Reader) => Promise<void>): Promise<void> {
  const folder = makeFolder('pictures')
  try {
    await using reader = await openReader(folder, language, network)
    const cwd = path.join(reader.home, 'code/bytes.js')
    await execa('git', ['clone', '--', from, cwd])
    await execa('git', ['reset', '--hard', SOURCE.commit], { cwd })
    await act(reader)
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}

async function followTutorial(reader: Reader, browser: Browser): Promise<void> {
  for (const step of tutorialSteps()) {
    print(step.commands.map((line) => `$ ${line}`).join('\n'), 'bold')
    const printed = await takeStep(reader, step)
    print(printed)
    for (const line of step.shown.flatMap((block) => linesNotPrinted(block, printed))) {
      warn(`The tutorial shows a line that was not printed: ${line}`, 'red')
      process.exitCode = 1
    }
    if (step.commands.some(isOrder)) await showChange(browser, reader.server, 'en')
    if (step.commands.includes('echelon start --lan')) await orderFromPhone(browser, reader.server)
  }
}

async function orderInKorean(reader: Reader, browser: Browser): Promise<void> {
  const commands = tutorialSteps().flatMap((step) => step.commands)
  for (const line of commands.slice(0, commands.findIndex(isOrder) + 1))
    await reader.type(line.replace(BINARY_UNITS.order.en, BINARY_UNITS.order.ko))
  await showChange(browser, reader.server, 'ko')
}

function isOrder(line: string): boolean {
  return line.includes(BINARY_UNITS.order.en)
}
