name: quake
description: Follow the coverage of one earthquake, and keep a briefing current.

operator:
  contact: "mailto:you@example.org"  # yours: it goes in the user agent, so that site owners can reach you

# A seed takes its host and folder into scope. +example.org adds a domain with its subdomains; -URL leaves a part out.
seeds_file: quake.seeds.txt

event:  # an example: put yours in its place
  time: 2014-10-07T21:49+08:00  # with the time zone
  place: 云南省景谷县
  magnitude: 6.6
  aliases: [Jinggu]  # how English reports name the place

frontier:
  strategy: event  # visits the seeds again each round, and fetches what is new

rounds:
  interval: 5m
  min_rounds: 2016  # a week of them
  quiet: 24h  # after that, stop once this long has brought nothing new
  # searches: ["https://search.example.org/news?q={query}"]  # {query} is filled with the event's words

briefing:
  language: zh  # or en
  # issuer: 某某市应急管理局  # the unit that issues it
  # theme_words: {长海水库: [长海库区]}  # themes to follow, each with its synonyms

extract:
  embeds: false  # pages only: no images, styles or scripts

politeness:
  min_delay: 2s  # a host rests at least this long between fetches
