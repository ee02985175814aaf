// The exported page on a host that only serves files, under a sub-path.
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import path from 'node:path'
import { lookup } from 'mrmime'
import type { Variables } from '../../../server/src/domain/environment.ts'
import { buildPageIfStale } from '../page-build.ts'
import type { Server } from '../server.ts'
import { serveOnLoopback } from './project.ts'

export interface StaticHost extends AsyncDisposable {
  /** What it serves as its root. The page is in `echelon/`. */
  folder: string
  url: string
  signInLink(): Promise<string>
}

/** `settings` replace the server's for the export. */
export async function publishPage(server: Server, settings: Variables = {}): Promise<StaticHost> {
  await buildPageIfStale()
  const folder = path.join(server.folder, 'site')
  const run = async (args: string[], more: Variables): Promise<string> =>
    String((await server.cli(args, { env: { ...server.env, ...more }, reject: true })).stdout)
  await run(['web', 'export', path.join(folder, 'echelon')], settings)

  const files = createServer((request, response) => {
    const file = path.join(
      folder,
      new URL(request.url ?? '', 'http://host').pathname.replace(/\/$/, '/index.html'),
    )
    readFile(file).then(
      (content) => response.writeHead(200, { 'content-type': lookup(file) ?? 'text/plain' }).end(content),
      () => response.writeHead(404).end(),
    )
  })
  const undo = new AsyncDisposableStack()
  const url = `${await serveOnLoopback(files, undo)}/echelon/`
  return {
    folder,
    url,
    async signInLink() {
      const links = JSON.parse(await run(['login', '--json'], { ECHELON_PAGE_URL: url })) as {
        remote: [string]
      }
      return links.remote[0]
    },
    [Symbol.asyncDispose]: () => undo.disposeAsync(),
  }
}
