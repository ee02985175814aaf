-- A preview is a change's `run` command, started for the chairman to try. A change's row holds its latest.
create table public.previews (
  run_id bigint primary key references public.runs on delete cascade,
  -- The latest `try` that it answers.
  message_id bigint not null,
  job text not null,
  host text not null,
  revision integer not null,
  command text,
  state text not null check (state in ('starting', 'running', 'stopped')),
  reason text,
  detail text,
  -- Each holds the grant, so they are emptied when it stops.
  links jsonb not null default '[]',
  ends_at timestamptz
);
create unique index previews_one_a_host on public.previews (host) where state <> 'stopped';

alter table public.previews enable row level security;
revoke all on public.previews from public, anon, authenticated, service_role;
grant select on public.previews to authenticated, service_role;
create policy chairman_reads on public.previews for select to authenticated using ((select engine.is_chairman()));
