"""The words of which commands are made."""

import re
from functools import lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


LOGOUT = _set(
    "logout logoff signout signoff loginout userlogout dologout deconnexion deconnecter abmelden ausloggen uitloggen "
    "wyloguj cerrarsesion tuichu zhuxiao 退出 退出登录 用户退出 安全退出 注销 登出 ログアウト выйти выход"
)
# Verbs that seldom name anything but their own effect.
SURE = LOGOUT | _set(
    """delete del remove rm erase destroy purge trash untrash discard wipe truncate prune expunge flush clear empty
    undelete restore revert rollback undo reset edit rename approve unapprove disapprove reject deny decline dismiss
    publish unpublish activate deactivate enable disable toggle uninstall suspend unsuspend ban unban unblock unlock
    unspam unhide unarchive unpin unstick unsticky unflag unmark unassign unlink reopen revoke regenerate rebuild
    reindex resend restart reboot shutdown kill terminate abort cancel subscribe unsubscribe unwatch unfollow unlike
    unstar unfavorite unfriend upvote downvote mute unmute promote demote impersonate moveup movedown duplicate
    unprotect unshare recalculate requeue reassign reorder resync rescan revalidate unclaim unignore unvote disconnect
    undeploy redeploy unmount unregister unenrol unenroll
    loeschen löschen entfernen bearbeiten supprimer effacer modifier eliminar borrar editar excluir apagar elimina
    cancella verwijderen usun usuń удалить shanchu
    删除 刪除 移除 清空 清除 编辑 編輯 修改 撤销 撤回 恢复 还原
    禁用 启用 停用 封禁 解封 驳回 批准 置顶 下架 重置 取消 退订 削除 編集"""
)
# Verbs that are also everyday nouns or titles. They count only where a command is expected.
LIKELY = _set(
    """add new create insert save update modify change set put make submit apply confirm accept send invite upload
    import install upgrade move copy clone merge split drop close lock block hide spam flag mark pin stick sticky
    protect assign resolve complete finish done vote like star favorite favourite bookmark follow watch rate join
    leave exit quit kick mod buy pay checkout renew refund retry run exec execute stop pause resume sync refresh repair
    optimize fix generate switch bump claim release patrol thank up down turn ignore rotate ship attach
    detach enroll grant increase decrease raise rollover snooze swap transfer trigger void acknowledge expire escalate
    添加 新增 新建 保存 发布 提交 审核 通过 锁定 解锁 关闭 隐藏 收藏 关注 点赞 投票 订阅 购买 上移 下移 标记 设为"""
)
LIKELY_IN_PATH = LIKELY - _set("new release up down mod watch ship transfer grant")
AFTER_ID = LIKELY_IN_PATH | _set("archive watch up down ship transfer")
AS_PARAMETER = _set("add vote like mark watch follow lock pin flag spam hide close drop save install move copy accept")
AS_LABEL = SURE | _set("lock vote like follow watch spam pin flag accept hide 收藏 关注 点赞 锁定 上移 下移")
# Verbs that count only where a second sign agrees, as a label and its URL may.
DOUBTFUL = LIKELY | _set(
    """back report check build start take monitor test scan deploy launch sign sort recount reload process
    select use choose request share forward return receive withdraw redeem register book reserve nudge remind
    更新 刷新 生成 排序 开始 完成 确认 签到 领取 申请 忽略 举报 推荐 同意 拒绝 发送 发货 付款 支付 同步 备份 安装 卸载
    复制 移动 执行 运行 启动 停止 暂停 重启 激活 屏蔽 拉黑 加精 接受 加入 报名 上架 作废 重建 清理 修复 优化"""
)
WITH_OBJECT = SURE | _set("move mark add make set buy")
# What a command is done to, and the small words around that.
OBJECTS = _set(
    """a all an as from it me my now selected done others left right
    ce cet cette ces la le el este esta diesen diese dieses the this that to up down on off for permanently forever
    account address answer article attachment avatar basket bookmark cache cart category comment content cookie data
    default doc document draft entry favorite file folder forum friend group history id image issue item job key lang
    language link list lock log mail member message msg news note notification order page password patrolled photo pic
    picture plugin post profile project read record reply revision row rule session setting spam state status
    subscription table tag task theme thread ticket token topic trash unread user version watch"""
)
# Words that ask to be shown something, and the things that sites show.
VIEWING = _set(
    """view show list get display read browse detail details info print printable preview search find query download
    export feed rss atom history diff compare raw render source index home main default overview summary top latest
    recent more all full thumb thumbnail play stream visit go goto open load modload lookup look see zoom ver voir
    lire leer anzeigen last next prev previous newest tail"""
)
SHOWN = OBJECTS | _set(
    """about activity agenda album announce announcement archive article author backlink blog board book calendar
    catalog changelog channel chart class column company contact course credit dashboard day department directory
    event faq gallery goods graph help inbox intro invoice library login map media month movie newsletter notice
    online person policy poll portal privacy product question report resource result review rule schedule section
    service shop site sitemap space special staff stat statistic story subject team term text timeline tree video
    week welcome wiki year cat"""
)
# Parameters whose value is taken for a command unless it asks for a view; those whose value may be one; and those
# whose value is a title, a search or a filter.
ALWAYS_COMMANDS = _set("action act do op cmd command task operation")
COMMANDS = ALWAYS_COMMANDS | _set(
    """a ac dopost event exec f fn func function job method mode oper opt sa step sub subaction submit todo verb
    aktion accion"""
)
SUBJECTS = _set(
    "q s query search searchterm keyword keywords kw wd term word text title id idx ns name slug tag tags cat category "
    "topic subject label filter status state sort order orderby dir type tab section view show from to highlight "
    "target help doc article lang letter prefix"
)
# Folders whose entries are named by their titles.
SHELVES = _set(
    "wiki doc docs documentation help manual man guide guides howto faq kb reference ref glossary dictionary word "
    "words tutorial tutorials blog news article articles story stories tag tags topics category categories search "
    "function functions commands"
)
# In the words, icon or class of a button that is better left alone.
UNSAFE = re.compile(
    r"(?<![a-z])(?:(?:un|dis)?like|(?:up|down)?vote|del(?:ete)?|remove|(?:un)?subscribe|(?:un)?follow|fav(?:ou?rite)?"
    r"|share|report|submit|send|buy|cart|checkout|pay|log ?(?:in|out)|sign ?(?:in|up|out)|register|confirm|accept|agree"
    r"|publish|reply|edit|save|apply|clear|reset|thumbs|heart|trash|zan|digg|praise)(?![a-z])|[👍👎❤♥🗑]|^[顶踩]"
    r"|[赞讚]|删|刪|移除|清[空除]|订阅|訂閱|关注|關注|收藏|分享|举报|投票|提交|发[送表布]$|(?<![采收])购|支付|登[录陆出錄]|退出"
    r"|注[册销]|确[认定]|同意|回复|编辑|保存|报名|评[分价]|打分|签到|领取|喜欢",
    re.I,
)

_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|\d+")
_PARTED = re.compile(r"\b(log|sign|login|cerrar|un|re) (out|off|sesion|publish|subscribe|do|open|set)\b")
_NOUN = re.compile(r"([^su]s|page|tion|ment|ing)$")
_INFLECTION = re.compile(r"e?[sd]|.?(ed|ing|er|or|ion|ation|al|able|ment|ance|ive)s?|orial.*|ions?.*|ors?.*|ed.*")


def words_of(text: str) -> list[str]:
    """`deletePost`, `delete-post` and `deletepost` give the same two words; `log out` gives one."""
    spaced = _PARTED.sub(lambda found: found[1] + found[2], " ".join(_WORD.findall(text[:200])).lower())
    return [part for word in spaced.split() for part in _parted(word)]


def is_object(word: str) -> bool:
    return word in OBJECTS or word.removesuffix("s") in OBJECTS or word.isdigit()


def asks_for_view(command: str) -> bool:
    """`viewthread`, `history` and `news` do; a word that is not known might do anything."""
    words = [word for word in words_of(command) if not word.isdigit()]
    parts = (each for word in words for each in (word, word[:4], word[:5], word[-4:], word[-7:]))
    return all(map(_is_shown, words)) or any(each in VIEWING for each in parts)


def _is_shown(word: str) -> bool:
    """A noun, or two of them run together."""
    halves = ((word[:at], word[at:]) for at in range(3, min(len(word) - 2, 12)))
    return word in SHOWN or bool(_NOUN.search(word)) or any(a in SHOWN and b in SHOWN for a, b in halves)


@lru_cache(10_000)
def _parted(word: str) -> tuple[str, ...]:
    if word in SURE or word in LIKELY or word in OBJECTS:
        return (word,)
    for at in range(min(len(word) - 1, 12), 1, -1):
        head, tail = word[:at], word[at:]
        is_noun = len(tail) > 2 and is_object(tail)
        if head in SURE and (is_noun or (at > 5 and not _INFLECTION.fullmatch(tail))):
            return head, tail
        if (head in LIKELY and at > 2 and is_noun) or (tail in SURE and (head == "do" or (at > 2 and is_object(head)))):
            return head, tail
    return (word,)
