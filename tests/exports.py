"""Small exports of a fictional beekeeper. Every text that must not be read holds the word "secret"."""

import csv
import hashlib
import io
import json
import tarfile
import zipfile
from compression import zstd
from typing import NamedTuple

import libipld

from byline import Post

WHEN = "2026-01-31T09:30:00Z"
SECONDS = 1769851800
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"


class Export(NamedTuple):
    files: dict[str, str | bytes]  # The first is the main file.
    posts: list[Post]
    left_out: str


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def tarred(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(f"./{name}")
            info.size = len(as_bytes(data))
            archive.addfile(info, io.BytesIO(as_bytes(data)))
    return content.getvalue()


def table(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def script(name, key, *records):
    return f"window.YTD.{name}.part0 = " + json.dumps([{key: record} for record in records], indent=1)


def tweet(key, text, time="Sat Jan 31 09:30:00 +0000 2026", **more):
    return {"id_str": str(key), "full_text": text, "created_at": time, "favorite_count": "3", **more}


def x():
    edits = {"editTweetIds": ["4", "5"]}
    links = {"urls": [{"url": "https://t.co/a", "expanded_url": "https://example.com/wax"}]}
    long_text = "Swarm season starts in May and goes on until the first rain of July."
    notes = ({"createdAt": WHEN, "core": {"text": text}} for text in (long_text, "A secret note with no post"))
    files = {
        "data/tweets.js": script(
            "tweets",
            "tweet",
            tweet(1, "Wax &amp; honey https://t.co/a https://t.co/photo", entities=links),
            tweet(2, "RT @bob: his secret"),
            tweet(3, "A secret for my Circle"),
            tweet(4, "A secret typo", edit_info={"initial": edits}),
            tweet(5, "Mended", edit_info={"edit": {"editControlInitial": edits}}),
        ),
        "data/tweets-part1.js": script(
            "tweets", "tweet", tweet(6, "Swarm season"), tweet(7, "Swarm season starts in May and… https://t.co/b")
        ),
        "data/note-tweet.js": script("note_tweet", "noteTweet", *notes),
        "data/account.js": script("account", "account", {"username": "ann", "email": "secret@example.com"}),
        "data/twitter-circle-tweet.js": script("twitter_circle_tweet", "tweet", tweet(3, "A secret for my Circle")),
        "data/deleted-tweets.js": script("deleted_tweets", "tweet", tweet(8, "A deleted secret")),
        "data/direct-messages.js": script("direct_messages", "dmConversation", {"text": "secret"}),
    }
    texts = {"1": "Wax & honey https://example.com/wax", "5": "Mended", "6": "Swarm season", "7": long_text}
    posts = [Post(text, id=key, author="ann", time=WHEN, likes=3) for key, text in texts.items()]
    return Export(files, posts, "1 not public, 1 replaced by an edit, 1 reposted")


def mastodon():
    actor = "https://example.social/users/ann"

    def toot(key, content, to, cc=(), **more):
        post = {"id": key, "content": content, "published": WHEN, "to": to, "cc": cc, **more}
        return {"type": "Create", "actor": actor, "object": post}

    activities = [
        toot("1", '<p>New <a href="x">#<span>queen</span></a><br>today</p>', [PUBLIC], likes={"totalItems": 0}),
        toot("2", "<p>Stung</p>", [f"{actor}/followers"], [PUBLIC], summary="A secret warning"),
        toot("3", "<p>A secret for followers</p>", [f"{actor}/followers"]),
        {"type": "Announce", "actor": actor, "to": [PUBLIC], "object": "https://example.social/secret"},
    ]
    files = {
        "outbox.json": json.dumps({"type": "OrderedCollection", "orderedItems": activities}),
        "actor.json": json.dumps({"id": actor, "preferredUsername": "ann"}),
        "likes.json": json.dumps({"id": "likes.json", "orderedItems": ["https://example.social/secret"]}),
    }
    posts = [
        Post("New #queen\ntoday", id="1", author="ann", time=WHEN, likes=0),
        Post("Stung", id="2", author="ann", time=WHEN),
    ]
    return Export(files, posts, "1 not public, 1 reposted")


def bluesky_repository():
    blocks = {}

    def link(value):
        data = libipld.encode_dag_cbor(value)
        cid = libipld.CID(b"\x01\x71\x12\x20" + hashlib.sha256(data).digest())
        blocks[cid] = data
        return cid

    def sized(data):
        return (bytes([len(data)]) if len(data) < 128 else bytes([len(data) % 128 + 128, len(data) // 128])) + data

    link({"$type": "app.bsky.feed.post", "text": "A deleted secret", "createdAt": WHEN})
    entries = [
        {"p": 0, "k": b"app.bsky.feed.post/a", "t": None, "v": link({"text": "Bees", "createdAt": WHEN})},
        {"p": 14, "k": b"repost/b", "t": None, "v": link({"createdAt": WHEN})},
    ]
    root = link({"did": "did:example:ann", "data": link({"l": None, "e": entries})})
    content = sized(libipld.encode_dag_cbor({"roots": [root], "version": 1}))
    content += b"".join(sized(bytes(cid) + data) for cid, data in blocks.items())
    post = Post("Bees", id="at://did:example:ann/app.bsky.feed.post/a", author="did:example:ann", time=WHEN)
    return Export({"repo.car": content}, [post], "1 reposted")


def bluesky_feed():
    def item(name, text, **record):
        author = {"did": f"did:example:{name}", "handle": f"{name}.example"}
        return {
            "post": {"uri": f"at://{name}/1", "author": author, "record": {"text": text, "createdAt": WHEN, **record}}
        }

    facets = [{"index": {"byteStart": 5, "byteEnd": 22}, "features": [{"uri": "https://example.com/hives"}]}]
    own = item("ann", "🐝 example.com/hi...", facets=facets)
    repost = item("bob", "secret") | {
        "reason": {"$type": "app.bsky.feed.defs#reasonRepost", "by": own["post"]["author"]}
    }
    pages = json.dumps({"feed": [repost, item("cy", "secret"), own]}) + "\n" + json.dumps({"feed": [own]})
    post = Post("🐝 https://example.com/hives", id="at://ann/1", author="ann.example", time=WHEN)
    return Export({"feed.json": pages}, [post], "1 repeated, 1 reposted, 1 by other people")


def reddit_request():
    first, date = ["id", "permalink", "date", "ip", "subreddit"], "2026-01-31 09:30:00 UTC"
    files = {
        "posts.csv": table([*first, "title", "body"], ["a", "/a", date, "secret", "bees", "Mites?", "I **see** some"]),
        "comments_1.csv": table(
            [*first, "body"],
            ["b", "/b", date, "", "bees", "> a secret quote\nAgreed"],
            ["c", "/c", date, "", "bees", "[removed]"],
        ),
        "messages.csv": table(["id", "from", "to", "body"], ["d", "ann", "bob", "secret"]),
        "drafts.csv": table(["id", "title", "body", "is_public_link"], ["e", "secret", "secret", "false"]),
    }
    posts = [
        Post("I see some", id="a", title="Mites?", time=WHEN, community="bees"),
        Post("Agreed", id="b", time=WHEN, community="bees"),
    ]
    return Export(files, posts, "1 deleted")


def reddit_dump():
    records = [
        {"author": "Ann", "title": "Q&amp;A", "selftext": "Ask away", "score": 5, "created_utc": SECONDS},
        {"author": "ann", "body": "&gt; secret\n\nNo", "score": -2, "created_utc": str(SECONDS)},
        {"author": "[deleted]", "body": "secret"},
        {"author": "ann", "title": "secret", "selftext": "", "crosspost_parent": "t3_a"},
    ]
    lines = "".join(json.dumps({"subreddit": "bees", **record}) + "\n" for record in records)
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    shared = {"author": "Ann", "time": WHEN, "community": "bees"}
    posts = [Post("Ask away", title="Q&A", likes=5, **shared), Post("No", likes=-2, **shared)]
    return Export({"bees.zst": packer.compress(lines.encode()) + packer.flush()}, posts, "1 deleted, 1 reposted")


def wordpress():
    def item(title, body, status="publish", kind="post", more=""):
        return f"""<item><title>{title}</title><dc:creator>ann</dc:creator>
        <content:encoded><![CDATA[{body}]]></content:encoded><excerpt:encoded>secret</excerpt:encoded>
        <wp:post_date>2026-01-31 09:30:00</wp:post_date><wp:post_date_gmt>0000-00-00 00:00:00</wp:post_date_gmt>
        <wp:status>{status}</wp:status><wp:post_type>{kind}</wp:post_type>{more}</item>"""

    comment = "<wp:comment><wp:comment_content>secret <b></wp:comment_content></wp:comment>"
    items = [
        item(
            "Wax & crème&nbsp;\x0b",
            'One [sic]\n\n[caption id="a"]<img> secret[/caption]Two &lt;/item&gt; </item>[gallery]',
            more=comment,
        ),
        item("secret", "secret", more="<wp:post_password>x</wp:post_password>"),
        item("secret", "secret", status="draft"),
        item("secret", "secret", kind="page"),
        item("secret", "<!-- wp:jetpack/paywall /-->secret"),
        item("secret <i>", "secret"),
        item("Hello world!", "Welcome to WordPress. This is your first post. Edit or delete it."),
    ]
    spaces = """xmlns:wp="http://wordpress.org/export/1.1/" xmlns:excerpt="http://wordpress.org/export/1.1/excerpt/"
        xmlns:content="http://purl.org/rss/1.0/modules/content/" """
    document = f'\n<?xml version="1.0"?><!-- An export --><rss {spaces}><channel>{"".join(items)}</channel></rss>'
    post = Post("One [sic]\n\nTwo </item>", title="Wax & crème", author="ann", time=WHEN)
    reasons = (
        "1 not public, 1 not published, 1 not a post, 1 for subscribers only, 1 damaged, 1 written by the platform"
    )
    return Export({"site.xml": document}, [post], reasons)


def ghost():
    lexical = {"root": {"children": [{"type": "paragraph", "children": [{"text": word}]} for word in ("One", "Two")]}}
    mobiledoc = {"sections": [[1, "p", [[0, [], 0, "One"]]], [10, 0]], "cards": [["markdown", {"markdown": "*Two*"}]]}
    rows = [
        {"id": "a", "title": "Frames", "html": None, "lexical": json.dumps(lexical)},
        {"id": "b", "title": "Smoke", "mobiledoc": json.dumps(mobiledoc), "author_id": 1},
        {"title": "secret", "visibility": "paid"},
        {"title": "secret", "status": "sent"},
        {"title": "secret", "page": 1},
    ]
    data = {
        "posts": [{"status": "published", "published_at": SECONDS * 1000, **row} for row in rows],
        "users": [{"id": 1, "name": "Ann", "password": "secret"}],
        "posts_authors": [{"post_id": "a", "author_id": 1}],
    }
    posts = [Post("One\n\nTwo", id=row["id"], title=row["title"], author="Ann", time=WHEN) for row in rows[:2]]
    return Export(
        {"site.json": json.dumps({"db": [{"data": data}]})},
        posts,
        "1 for subscribers only, 1 not published, 1 not a post",
    )


def substack():
    rows = [
        ["1.a", "TRUE", "everyone", "Frames"],
        ["2.b", "true", "only_paid", "secret"],
        ["3.c", "false", "everyone", "secret"],
    ]
    files = {
        "posts.csv": table(
            ["post_id", "is_published", "audience", "title", "post_date"], *([*row, WHEN] for row in rows)
        ),
        "posts/1.a.html": '<h2>Frames</h2><p>Ten to a box.</p><p class="button-wrapper"><a>secret</a></p>',
        "posts/2.b.html": "<p>secret</p>",
        "posts/1.opens.csv": "email,text\nsecret@example.com,secret\n",
    }
    return Export(
        files, [Post("Ten to a box.", id="1.a", title="Frames", time=WHEN)], "1 for subscribers only, 1 not published"
    )


def medium():
    def story(title, body, footer=f'<a class="p-author">Ann</a><time class="dt-published" datetime="{WHEN}"></time>'):
        return f"""<!DOCTYPE html><title>{title}</title><article><h1 class="p-name">{title}</h1>
        <section data-field="subtitle">A guide</section><section data-field="body">{body}</section>
        <footer>{footer} secret</footer></article>"""

    files = {
        "posts/frames.html": story("Frames", "<h3>Frames</h3><h4>A guide</h4><p>Ten to a <em>box</em>.</p>"),
        "posts/reply.html": story("Thanks!", "<p>Thanks!</p><p>It worked.</p>"),
        "posts/draft_a.html": story("secret", "<p>secret</p>", ""),
        "profile/profile.html": "<p>secret@example.com</p>",
    }
    posts = [
        Post("Ten to a box.", id="frames", title="Frames", author="Ann", time=WHEN),
        Post("Thanks!\n\nIt worked.", id="reply", author="Ann", time=WHEN),
    ]
    return Export(files, posts, "1 not published")


def rss():
    document = """<?xml version="1.0" encoding="windows-1251"?><rss version="2.0"><channel>
    <item><title>Мёд & воск</title>
    <author>secret@example.com (Ann)</author><pubDate>Sat, 31 Jan 2026 10:30:00 +0100</pubDate>
    <description>&lt;p&gt;Пчёлы летают весь день&lt;/p&gt;</description></item><item/></channel></rss>"""
    post = Post("Пчёлы летают весь день", title="Мёд & воск", author="Ann", time=WHEN)
    return Export({"feed.xml": document.encode("cp1251")}, [post], "1 empty")


def atom():
    document = f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:app="http://www.w3.org/2007/app">
    <author><name>Ann</name></author>
    <entry><title>1 &lt; 2</title><updated>{WHEN}</updated><summary>Sums</summary></entry>
    <entry><title>secret</title><app:control><app:draft>yes</app:draft></app:control></entry></feed>"""
    return Export({"feed.atom": document}, [Post("Sums", title="1 < 2", author="Ann", time=WHEN)], "1 not published")


def json_feed():
    items = [{"id": 1, "content_html": "<p>Bees</p>", "date_published": WHEN}]
    feed = {"version": "https://jsonfeed.org/version/1.1", "authors": [{"name": "Ann"}], "items": items}
    return Export({"feed.json": json.dumps(feed)}, [Post("Bees", id="1", author="Ann", time=WHEN)], "none")


def hugo():
    files = {
        "content/posts/a.md": f'+++\ntitle = "Frames"\ndate = {WHEN}\n+++\n'
        "# Frames\n\n{{< x secret >}}[Ten](u).\n```\nsecret\n```",
        "content/posts/b/index.md": '{\n"title": "No",\n"author": ["Ann"]\n}\nA bundle.',
        "content/posts/b/part.md": "---\ntitle: secret\n---\nsecret",
        "content/posts/c.md": "+++\nDraft = true\n+++\nsecret",
        "content/posts/d.md": "---\ndate: 2999-01-01\n---\nsecret",
        "content/plans/_index.md": "---\ncascade:\n  draft: true\n---\n",
        "content/plans/e.md": "---\ntitle: secret\n---\nsecret",
        "content/about.md": "---\ntitle: secret\n---\nsecret",
        "themes/t/exampleSite/content/posts/f.md": "---\ntitle: secret\n---\nsecret",
        "public/index.xml": "<rss><channel><item><title>secret</title></item></channel></rss>",
    }
    return Export(
        files,
        [Post("Ten.", title="Frames", time=WHEN), Post("A bundle.", title="No", author="Ann")],
        "3 not a post, 3 not published",
    )


def jekyll():
    files = {
        "_posts/2026-1-2-a.md": "---\ntitle: 1.10\n---\n"
        "{% highlight c %}secret{% endhighlight %}Out {{ site.secret }}now",
        "travel/_posts/2026-01-03-b.html": "---\ntitle: Away\n---\n<p>Gone</p>",
        "_posts/2026-01-04-c.md": "---\npublished: no\n---\nsecret",
        "_posts/2026-01-05-d.md": "---\ntitle: a: b\n---\nsecret",
        "_drafts/e.md": "---\ntitle: secret\n---\nsecret",
        "about.md": "---\ntitle: secret\n---\nsecret",
    }
    posts = [Post("Out now", title="1.10", time="2026-01-02"), Post("Gone", title="Away", time="2026-01-03")]
    return Export(files, posts, "2 not published, 1 damaged")


def linkedin():
    rows = [
        ["a", 'Say "hi""\n""\n"𝗕𝗼𝗹𝗱 café', "MEMBER_NETWORK"],
        ["urn:li:groupPost:1", "secret", "MEMBER_NETWORK"],
        ["c", "", ""],
    ]
    files = {
        "Shares_1.csv": table(
            ["Date", "ShareLink", "ShareCommentary", "Visibility"], *(["2026-01-31 09:30:00", *row] for row in rows)
        ),
        "messages.csv": table(["FROM", "TO", "CONTENT"], ["Ann", "Bob", "secret"]),
        "Positions.csv": table(["Title", "Description"], ["secret", "secret"]),
    }
    return Export(files, [Post('Say "hi"\n\nBold café', id="a", time=WHEN)], "1 in a group, 1 empty")


def instagram(private="False", label="Private Account"):
    def captioned(text):
        return {"media": [{"title": text.encode().decode("latin-1"), "creation_timestamp": SECONDS}]}

    fields = {"Username": {"value": "ann"}, label.encode().decode("latin-1"): {"value": private}}
    top = "your_instagram_activity"
    files = {
        f"{top}/media/posts_1.json": json.dumps([captioned("Voilà"), captioned("")]),
        f"{top}/threads/threads_and_replies.json": json.dumps({"text_post_app_text_posts": [captioned("🐝 out")]}),
        f"{top}/media/archived_posts.json": json.dumps({"ig_archived_post_media": [captioned("secret")]}),
        f"{top}/messages/inbox/bob/message_1.json": json.dumps({"participants": [], "messages": [], "title": "secret"}),
        "personal_information/personal_information/personal_information.json": json.dumps(
            {"profile_user": [{"string_map_data": fields}]}
        ),
    }
    return Export(files, [Post(text, author="ann", time=WHEN) for text in ("Voilà", "🐝 out")], "1 empty")


def xiaohongshu():
    first = {"note_id": "a", "title": "蜂蜜", "desc": "很甜[飞吻R] #养蜂[话题]#\ufeff", "liked_count": "1.2万"}
    notes = [
        first,
        first | {"liked_count": "2万"},
        {"note_id": "b", "title": "收工\n回家", "desc": "收工\n回家", "liked_count": ""},
    ]
    files = {
        "xhs/jsonl/creator_contents_2026-02-01.jsonl": "".join(
            json.dumps({**note, "creator_hash": "h1", "time": SECONDS * 1000}, ensure_ascii=False) + "\n"
            for note in notes
        ),
        "xhs/jsonl/creator_comments_2026-02-01.jsonl": json.dumps(
            {"comment_id": "c", "note_id": "a", "content": "secret"}
        ),
    }
    posts = [
        Post("很甜 #养蜂", id="a", title="蜂蜜", author="h1", time=WHEN, likes=12000),
        Post("收工\n回家", id="b", author="h1", time=WHEN),
    ]
    return Export(files, posts, "1 repeated")


_SOCIAL = (x, mastodon, bluesky_repository, bluesky_feed, reddit_request, reddit_dump, linkedin, instagram, xiaohongshu)
EXPORTS = {
    make.__name__: make() for make in (*_SOCIAL, wordpress, ghost, substack, medium, rss, atom, json_feed, hugo, jekyll)
}
