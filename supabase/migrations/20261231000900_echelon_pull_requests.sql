-- Changes that were pushed to a project's remote, and the label that makes an order of an issue.

create table public.pull_requests (
  run_id bigint primary key references public.changes on delete cascade,
  project_id bigint not null references public.projects on delete cascade,
  state text not null check (state in ('pushed', 'open', 'merged', 'closed')),
  number integer,
  url text,
  into_remote text,
  rounds integer not null,
  sent jsonb not null,
  seen jsonb not null,
  request bigint,
  revising bigint
);

alter table public.pull_requests enable row level security;
revoke all on public.pull_requests from public, anon, authenticated, service_role;
grant select on public.pull_requests to authenticated, service_role;
create policy chairman_reads on public.pull_requests for select to authenticated using ((select engine.is_chairman()));

-- The controls `pr`, until they are answered.
create table engine.pr_requests (
  message_id bigint primary key references public.messages,
  project_id bigint not null references public.projects on delete cascade
);
alter table engine.pr_requests enable row level security;

alter table public.projects add column issue_label text;
