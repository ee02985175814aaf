import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { findTitle, titles } from './catalogue.js'
import { detailPage } from './detail.js'
import { page } from './layout.js'
import { listPage } from './list.js'

const style = readFileSync(new URL('../public/style.css', import.meta.url))

function route(path) {
  if (path === '/') return [200, 'text/html', listPage(titles)]
  if (path === '/style.css') return [200, 'text/css', style]
  const title = findTitle(/^\/titles\/([^/]+)$/.exec(path)?.[1])
  if (title) return [200, 'text/html', detailPage(title)]
  return [404, 'text/html', page('없는 페이지', '<h1>페이지를 찾을 수 없습니다</h1>')]
}

const server = createServer((request, response) => {
  const [status, type, body] = route(request.url.split('?')[0])
  response.writeHead(status, { 'content-type': type + '; charset=utf-8' }).end(body)
})

server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}`)
})
