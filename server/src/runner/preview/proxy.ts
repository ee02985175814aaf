// Passes requests and WebSockets on to the app, with their paths as they are.
import {
  type ClientRequest,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  request as httpRequest,
} from 'node:http'
import { type Duplex, pipeline } from 'node:stream'
import { outerOrigin } from './entrance.ts'
import { answer, type App } from './gateway.ts'
import { translatorFor } from './translate.ts'

/** `url` is the app's first page, as the app itself knows it. */
export interface Target {
  url: URL
  connect: () => Duplex
}

const NO_ANSWER =
  'The app did not answer. Its logs may say why.\n앱이 응답하지 않았습니다. 로그를 확인하세요.'
const ignore = (): void => {}

export function proxyTo({ url, connect }: Target, publicUrl: string | null): App {
  const translator = translatorFor(url)

  function forward(request: IncomingMessage, more: OutgoingHttpHeaders = {}): ClientRequest {
    const headers = { ...translator.toApp(request, outerOrigin(request, publicUrl)), ...more }
    return httpRequest({ createConnection: connect, method: request.method, path: request.url, headers })
  }

  return {
    home: url.pathname.replace(/^\/+/, '/') + url.search,
    respond(request, response) {
      const asked = forward(request)
      const fail = (): void =>
        response.headersSent ? void response.destroy() : answer(response, { status: 502, text: NO_ANSWER })
      asked.on('error', fail).on('response', (answered) => {
        const { statusCode = 0 } = answered
        if (statusCode < 200) return fail()
        const headers = translator.toBrowser(answered.headers)
        const body = translator.body(answered, outerOrigin(request, publicUrl))
        if (body) delete headers['content-length']
        response.writeHead(statusCode, headers).flushHeaders()
        pipeline([answered, ...(body ? [body] : []), response], ignore)
      })
      response.on('close', () => asked.destroy())
      request.pipe(asked)
    },
    upgrade(request, browser, head) {
      const asked = forward(request, { connection: 'upgrade', upgrade: request.headers.upgrade ?? '' })
      asked.on('error', () => browser.destroy())
      asked.on('response', ({ statusCode }) =>
        browser.end(`HTTP/1.1 ${statusCode} Refused\r\n\r\n`, () => browser.destroy()),
      )
      asked.on('upgrade', ({ headers }, app, appHead) => {
        if (browser.destroyed) return void app.destroy()
        const all = {
          ...translator.toBrowser(headers),
          connection: 'upgrade',
          upgrade: headers.upgrade ?? '',
        }
        const lines = Object.entries(all).flatMap(([name, value]) =>
          [value].flat().map((each) => `${name}: ${each}\r\n`),
        )
        browser.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('')}\r\n`, 'latin1')
        browser.write(appHead)
        app.write(head)
        pipeline(browser, app, browser, ignore)
      })
      browser.on('close', () => asked.destroy())
      asked.end()
    },
  }
}
