// What an installed Echelon must be able to do.
import assert from 'node:assert/strict'
import { mkdirSync, symlinkSync } from 'node:fs'
import path from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { type Company, prepareCompany } from '../rig/company.ts'

/** `node` is the only Node on its PATH. */
export async function useInstalled(bin: string, node: string, folder: string): Promise<void> {
  mkdirSync(path.join(folder, 'bin'), { recursive: true })
  symlinkSync(node, path.join(folder, 'bin/node'))
  const company = await prepareCompany(folder, {}, {}, bin)
  try {
    await company.start()
    await loadPage(company)
    const run = await company.complete()
    assert.equal(run.status, 'done')
    assert.match(String((await company.cli(['show', String(run.id)], { reject: true })).stdout), /DONE/)
    await joinOffice(company, bin)
    assert.equal((await company.stop())?.exitCode, 0)
  } catch (cause) {
    throw new Error(`${bin} failed under ${node}. The server said:\n${company.output().slice(-4000)}`, {
      cause,
    })
  } finally {
    await company.close()
  }
}

async function loadPage({ url }: Company): Promise<void> {
  const html = await (await fetch(url)).text()
  const script = /src="\.(\/assets\/[^"]+)"/.exec(html)?.[1]
  assert.ok(script, `The page names no script: ${html}`)
  assert.equal((await fetch(url + script)).status, 200)
}

async function joinOffice({ env, folder }: Company, command: string): Promise<void> {
  const client = new Client({ name: 'check', version: '1' })
  await client.connect(
    new StdioClientTransport({ command, args: ['mcp', '--name', 'mine'], env, cwd: folder }),
  )
  const { tools } = await client.listTools().finally(() => client.close())
  assert.notEqual(tools.length, 0)
}
