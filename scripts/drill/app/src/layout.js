const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' }

export function escapeHtml(text) {
  return String(text).replace(/[&<>"]/g, (character) => ENTITIES[character])
}

export function facts({ genre, year, minutes }) {
  return escapeHtml(`${genre} · ${year} · ${Math.floor(minutes / 60)}시간 ${minutes % 60}분`)
}

export function poster({ hue, symbol }) {
  return `<div class="poster" style="--hue: ${Number(hue)}" aria-hidden="true">${escapeHtml(symbol)}</div>`
}

export function page(heading, body) {
  return `<!doctype html>
<html lang="ko">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(heading)} · StreamApp</title>
<link rel="stylesheet" href="/style.css">
<header><a href="/">StreamApp</a></header>
<main>${body}</main>
<footer>작품은 모두 가상이며 영상 재생은 없습니다.</footer>
</html>`
}
