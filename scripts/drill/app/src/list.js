import { escapeHtml, facts, page, poster } from './layout.js'

function card(title) {
  return `<li><a href="/titles/${encodeURIComponent(title.id)}">
  ${poster(title)}<h2>${escapeHtml(title.name)}</h2><p class="facts">${facts(title)}</p>
</a></li>`
}

export function listPage(titles) {
  return page(
    '작품 목록',
    `<h1>오늘은 무엇을 볼까요?</h1><ul class="titles">${titles.map(card).join('')}</ul>`,
  )
}
