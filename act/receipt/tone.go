package receipt

import (
	"strings"
	"unicode/utf8"

	"jev/internal/text/lazy"
)

// tone is what a message's words say. It is asked only where structure leaves two readings.
type tone int

const (
	neutral tone = iota
	success
	failure
)

// words builds a pattern that matches at the start of a word. Scripts with no spaces match anywhere.
func words(spaced, unspaced string) *lazy.Regexp {
	return lazy.Compile(`(?i)(?:^|[^\pL])(?:` + strings.Join(strings.Fields(spaced), "|") + `)|` + strings.Join(strings.Fields(unspaced), "|"))
}

var (
	failureWords = words(`
		error fail(ed|ure|s)?\b invalid incorrect wrong cannot can.t could\snot couldn.t unable denied forbidden rejected refused declined
		not\s(allowed|permitted|valid|possible|authori[sz]ed) already\s(exist|taken|in\suse|used|registered|been\staken) is\s(taken|required)
		must\s too\s(long|short|many|large) please\s(enter|fill|select|choose|provide|correct|fix|try) duplicate\b corrupt
		fehler fehlgeschlagen ungültig falsch konnte\snicht kann\snicht bereits\s(vergeben|vorhanden|verwendet) existiert\sbereits erforderlich muss\s
		erreur échec échoué invalide impossible existe\sdéjà déjà\s(utilisé|pris) obligatoire veuillez doit\s
		inválid no\sse\s(pudo|puede) ya\s(existe|está\sen\suso) obligatori debe\s
		erro\b falh não\s(foi\spossível|pode) já\s(existe|está\sem\suso) obrigatóri
		fallit non\svalid esiste\sgià già\s(in\suso|esist) obbligatori
		fout mislukt ongeldig bestaat\sal kan\sniet verplicht
		ошибк не\sудалось невозможно неверн недопустим уже\s(существует|занят|использ) обязательн
		błąd nie\s(udało|można) nieprawidłow już\sistnieje wymagan
		hata başarısız geçersiz zaten\s(var|mevcut|kullan) zorunlu`,
		`エラー 失敗 できません 無効 既に すでに 必須 してください 错误 錯誤 失败 无法 無法 无效 不能 已存在 必填 请输入 오류 실패 없습니다 이미\s 필수 올바르지`)
	successWords = words(`
		success saved created added updated deleted removed sent\b submitted done\b complete thank archived copied changed kept
		erfolgreich gespeichert erstellt angelegt hinzugefügt aktualisiert gelöscht entfernt gesendet
		succès enregistré créé ajouté mise?\sà\sjour supprimé envoyé
		éxito correctamente guardad cread añadid actualizad eliminad enviad
		sucesso salv[oa] criad adicionad atualizad excluíd
		salvat creat[oa] aggiunt aggiornat eliminat inviat
		opgeslagen aangemaakt toegevoegd bijgewerkt verwijderd verzonden
		успешно сохран[её]н создан добавлен обновл[её]н удал[её]н отправлен
		pomyślnie zapisan utworzon dodan zaktualizowan usunięt
		başarıyla kaydedildi oluşturuldu eklendi güncellendi silindi`,
		`しました されました 完了 成功 已保存 已创建 已添加 已更新 已删除 되었습니다 했습니다 완료`)
	negations = words(`not\b never\b \pL+n.t\b nothing\b nicht\b pas\b no\s(se|ha|fue) não non\b niet\b не\s nie\s`, `ません 未 않`)
	// noFailure is a count of none, as in "0 errors".
	noFailure = lazy.Compile(`(?i)(?:^|[^\pL\d])(?:0\s+\pL+|(?:no|without|keine?|ohne|aucune?|sans|sin|sem|senza|geen|без|bez)\s+(?:err|fail|feh|fout|ошиб|błęd)\pL*)|\pL+:\s*0\b`)
	quotation = lazy.Compile(`"[^"]*"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|「[^」]*」`)
	ellipsis  = lazy.Compile(`(…|\.\.\.)\s*$`)
)

// IsProgress is true of a message such as "Saving…", which answers nothing yet.
func IsProgress(text string) bool { return ellipsis.MatchString(text) }

// toneOf reads a message without the names that it quotes.
func (f Facts) toneOf(text string) tone {
	for _, typed := range f.Typed {
		if utf8.RuneCountInString(typed) >= 3 {
			text = strings.ReplaceAll(text, typed, " ")
		}
	}
	text = quotation.ReplaceAllString(text, " ")
	isNegated := negations.MatchString(text)
	switch succeeded := successWords.MatchString(text); {
	case succeeded && isNegated:
		return failure
	case failureWords.MatchString(noFailure.ReplaceAllString(text, " ")):
		return failure
	case succeeded:
		return success
	}
	return neutral
}
