import { escapeHtml, facts, page, poster } from './layout.js'

export function detailPage(title) {
  return page(
    title.name,
    `<article class="detail">
  ${poster(title)}
  <div>
    <h1>${escapeHtml(title.name)}</h1>
    <p class="facts">${facts(title)}</p>
    <p class="synopsis">${escapeHtml(title.synopsis)}</p>
    <a class="button" href="/">목록으로</a>
  </div>
</article>`,
  )
}
