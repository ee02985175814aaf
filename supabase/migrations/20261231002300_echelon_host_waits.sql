-- Hosts may use different accounts, so each has its own waits for a provider.
alter table engine.provider_waits
  add column host text not null default '',
  drop constraint provider_waits_pkey,
  add primary key (host, provider);
