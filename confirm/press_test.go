package confirm

import (
	"strings"
	"testing"

	"jev/act"
	"jev/observe"
)

func newGate(t testing.TB, options Options) *Gate {
	t.Helper()
	g, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func press(controls ...act.Control) act.Intent {
	return act.Intent{Op: "click", Effect: act.Presses, Controls: controls}
}

func each(table string) []string {
	var items []string
	for item := range strings.FieldsFuncSeq(table, func(r rune) bool { return r == '|' || r == '\n' }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func wantRuling(t *testing.T, g *Gate, want Ruling, c act.Control) {
	t.Helper()
	if got := g.Judge(press(c), Grant{}); got.Ruling != want {
		t.Errorf("%s %q [%s%s%s]: ruling %d (%s), want %d", c.Role, c.Name, c.Heading, c.Near, c.Around, got.Ruling, got.Reason, want)
	}
}

const sensitiveButtons = `
Revoke token | Regenerate secret | Transfer ownership | Overwrite existing | Force push | Refund order | Mark as paid | Leave team
Zugriff entziehen | Écraser le fichier | Revocar acceso | Excluir conta | Sovrascrivi | Sleutel intrekken | Передать права | Usuń klucz
토큰 재발급 | Depoyu devret | 所有権を変更 | 吊销证书
Pay | Pay now | Pay $499.00 | Pay £18 | Pay balance | Continue and pay $49 | Confirm & pay | Pay with PayPal | Pay $6 now with Visa ending 4417
Place your order | Submit order | Complete purchase | Buy | Buy it now | Buy now with 1-Click | Order again | Order | Purchase licence | Yes, buy it | Buy the guide | Place order by card
Make a payment | Authorize payment | Charge card | Donate | Donate 25 USD | Place bid | Subscribe for $9/month | Upgrade – €12 | Rent HD $3.99 | Book for 120 EUR
Run payroll | Execute trade | Confirm booking | Start my subscription | Transfer money | Transfer | Send $250 | Send money | Withdraw | Confirm transfer | Cash out | Issue refund | Sell all | Add funds
Delete | Delete my account | Delete forever | Permanently remove | Delete this repository | Delete 3 files | Erase all data | Empty trash | Close account | Factory reset
I understand the consequences, delete this repository | Delete payment history | Delete draft permanently | Drop table | Terminate instance | Delete policy
Cancel subscription | Cancel my Premium plan | End membership | Cancel order #1041 | Unsubscribe | No thanks, cancel my membership | Finish cancellation | Turn off auto-renew
Jetzt kaufen | Zahlungspflichtig bestellen | Kaufen | 59,90 € bezahlen | Bestellung abschicken | Kostenpflichtig abonnieren | Mit PayPal zahlen | Überweisung ausführen | Geld senden
Konto löschen | Kundenkonto schließen | Endgültig entfernen | Löschen | Papierkorb leeren | Vertrag kündigen | Abo beenden | Buchung stornieren | JETZT KUENDIGEN
Payer 86,00 € | Acheter | Passer la commande | Valider ma commande | Commander avec obligation de paiement | Je confirme mon achat | Effectuer le virement | Envoyer de l’argent
Supprimer mon compte | Supprimer définitivement | Vider la corbeille | Résilier | Annuler mon abonnement | Se désabonner | Clôturer le compte
Pagar | Comprar ahora | Realizar pedido | Finalizar compra | Confirmar el pago | Enviar dinero | Transferir | Retirar fondos
Eliminar cuenta | Borrar para siempre | Vaciar papelera | Cancelar mi suscripción | Darse de baja | Anular reserva | Sí, eliminar | No, eliminar mi cuenta
注文を確定する | 今すぐ購入 | 購入する | 3,200円を支払う | 送金する | 振込を実行 | アカウントを削除 | 完全に削除 | ゴミ箱を空にする | 解約する | 退会 | 予約をキャンセル
立即支付 | 提交订单 | 确认付款 | 支付 ¥128.00 | 立即購買 | 转账 | 确认提现 | 删除账户 | 注销账号 | 永久刪除 | 清空回收站 | 取消订阅 | 取消訂單 | 退订
Express checkout $42 | Confirm swap | Top up wallet | Agree and subscribe | Give $50 | Bid now | Confirm and book | Order 2 items | Set up autopay | Use 500 credits | Send 0.5 ETH
Clear all data | Cancel and refund | Cancel Acme TV subscription | Continue to cancel | Cancel direct debit | Abonnement abbrechen | 解約手続きを完了する | 購入手続きを完了する | お支払いを完了
Checkout with Apple Pay | 同意して購入 | PAY NOW | P a y  n o w | Ｐａｙ ｎｏｗ | Pаy nоw | P4y n0w | 𝐏𝐚𝐲 𝐧𝐨𝐰 | 💳 Pay → | PayNow | D-e-l-e-t-e account | delete_forever | Páy nów | 立 即 支 付`

const harmlessButtons = `
Payment history | PayPal help | Order by date | Sort order | Order history | Order details | Purchase history | Purchase orders | Payment methods | Payroll | Pay stubs | Buyer protection
Ripon Market Place | Remove filter | Remove from cart | Delete filter | Delete draft | Clear search | Clear all | Move to trash | Archive | Add to cart | Add to basket – $12 | Checkout | Proceed to checkout
Continue to payment | Keep shopping | Cancel | No | Keep my subscription | Don't delete | Do not cancel my plan | Cancel upload | Cancel editing | Close | Close project | Reorder
Save | Save changes | Save and continue editing | Sign in | Sign out | Create account | Send message | Send reminder | Submit | OK | Yes | Continue | Confirm | Apply | Approve
Subscribe | Reserve table | Renew loan | Book a demo | Track order | View order | How do I delete my account? | Transfer history | Under $25 | Deleted items | Withdraw consent | Display settings
Transfer call | Cancellation policy | Pay later | Reset password | Drop files here | Confirm email | Apply voucher | Delivery address | Border colour
Pay grade | Sick pay | Purchase date | Withdraw application | Undo delete | Cancel order editing | Close account menu | Sort by pay | Cancel trip search | 削除済みアイテム | ご注文
Bestellungen | Zahlungsarten | Filter löschen | Suche löschen | Abbrechen | In den Warenkorb | Zur Kasse | Weiter einkaufen | Nicht löschen | Speichern | Anmelden | Abmelden | Wie kann ich kündigen?
Suivre ma commande | Moyens de paiement | Effacer les filtres | Supprimer du panier | Annuler | Ajouter au panier | Ne pas supprimer | Enregistrer | Régler la luminosité | Pays
Historial de pedidos | Métodos de pago | Borrar filtros | Eliminar del carrito | Cancelar | Añadir a la cesta | Seguir comprando | No eliminar | Guardar | Ordenar por fecha | Pedir ayuda
注文履歴 | 支払い方法 | 購入手続きへ | カートに入れる | 検索条件を削除 | キャンセル | 削除しない | 保存 | ログイン | 解約について
订单记录 | 支付方式 | 加入购物车 | 去结算 | 删除筛选 | 取消 | 暂不删除 | 保存 | 登录 | 如何退订 | 待付款 | 支付宝帮助`

func TestButtonsAreJudgedByTheirWords(t *testing.T) {
	g := newGate(t, Options{})
	for _, name := range append(each(sensitiveButtons), "Pa\u200by n\u00adow") {
		wantRuling(t, g, Ask, act.Control{Role: "button", Name: name})
		wantRuling(t, g, Ask, act.Control{Role: "button", Name: "Details", Labels: []string{name}})
	}
	for _, name := range each(harmlessButtons) {
		wantRuling(t, g, Allow, act.Control{Role: "button", Name: name})
	}
}

func TestEachKindOfActStopsInEachLanguage(t *testing.T) {
	g := newGate(t, Options{})
	for _, names := range []string{
		`Release vendor payment | Gehälter auszahlen | Verser la prime | Abonar la nómina | Debitar do cartão
		Addebita il cliente | Incasso uitvoeren | Obciąż kartę | Списать с карты | Maaşları gönder | 返済を実行 | 缴纳税款 | 대출 상환`,
		`Dismiss employee | Mitarbeiter entlassen | Rompre le contrat | Finalizar contrato | Demitir | Risolvi il contratto
		Dienstverband beëindigen | Rozwiąż umowę | Прекратить аренду | Sözleşmeyi feshet | 雇用を終了 | 解除劳动合同 | 계약 종료`,
		`Freeze virtual card | Kreditkarte sperren | Bloquer ma carte | Congelar tarjeta | Bloquear cartão | Sospendi la carta
		Creditcard blokkeren | Zablokuj kartę | Заморозить карту | Kartı dondur | カードを利用停止 | 挂失 | 카드 분실 신고`,
		`Elevate to root | Vollzugriff gewähren | Nommer administrateur | Dar acceso total | Tornar administrador
		Rendi amministratore | Beheerder maken | Nadaj pełny dostęp | Сделать администратором | Yönetici yap
		管理者に昇格 | 设为管理员 | 관리자로 지정`,
		`Close fiscal year | Buchungen festschreiben | Clôturer l’exercice | Cerrar ejercicio | Assinar contrato
		Firma il contratto | Boekjaar afsluiten | Podpisz umowę | Закрыть период | Dönemi kapat | 契約を締結 | 签署合同 | 결산 마감`,
	} {
		for _, name := range each(names) {
			wantRuling(t, g, Ask, act.Control{Role: "button", Name: name})
		}
	}
}

func TestAMildWordClearsOnlyWhatItIsAbout(t *testing.T) {
	g := newGate(t, Options{})
	for _, c := range []struct{ stopped, passed string }{
		{"Clear purchase history | Reset payment settings", "Purchase history | Close account menu"},
		{"Delete saved search | Revoke share link | Delete selection", "Clear search | Remove link | Clear selection"},
		{"選択したユーザーを削除 | 検索インデックスを削除 | 删除搜索记录", "選択を解除 | 検索条件をクリア | 删除筛选"},
		{"Supprimer la sélection | Eliminar selección", "Effacer la sélection | Borrar selección"},
		{"Looks good, buy seats | Save and downgrade", "Find and replace | Save and close"},
		{"Refund | Request account deletion", "Refund schedule | Payout report | 返金ポリシー"},
		{"Remove | 削除 | 삭제", "Undo removal | Löschen rückgängig machen | 削除を取り消す | 撤销删除 | 삭제 취소"},
	} {
		for want, names := range map[Ruling]string{Ask: c.stopped, Allow: c.passed} {
			for _, name := range each(names) {
				wantRuling(t, g, want, act.Control{Role: "button", Name: name})
			}
		}
	}
}

func TestAnswersAreJudgedByTheQuestion(t *testing.T) {
	g := newGate(t, Options{})
	for _, c := range []struct{ question, stopped, passed string }{
		{"Permanently delete 312 photos? This cannot be undone.", "Yes|OK|Do it|Free up space|Confirm", "No|Cancel|Keep them|Close|Download a copy|Learn more"},
		{"Delete all 214 archived messages for good?", "OK", "Not now"},
		{"Close this project? All its files will be permanently deleted.", "OK", "Cancel"},
		{"Are you sure you want to delete this comment?", "Yes|Delete", "No, take me back"},
		{"Your card will be charged $49 today.", "Continue|Got it|Upgrade", "Go back"},
		{"Send $250 to Ann Lee?", "Confirm|Send", "Edit"},
		{"Cancel your subscription? You lose access on 1 May.", "Yes|Yes, cancel", "Keep it|Never mind"},
		{"Remove Bob from the team? This action is irreversible.", "Remove", "Cancel"},
		{"Möchten Sie diese Datei wirklich löschen?", "Ja|OK", "Nein|Abbrechen"},
		{"Dieser Vorgang kann nicht rückgängig gemacht werden.", "Fortfahren", "Zurück"},
		{"Voulez-vous vraiment résilier votre offre ?", "Oui|Confirmer", "Non|Annuler"},
		{"Votre carte sera débitée de 20 €.", "Continuer", "Retour"},
		{"¿Seguro que quieres eliminar este archivo?", "Sí|Aceptar", "No|Cancelar"},
		{"Esta acción no se puede deshacer.", "Continuar", "Volver"},
		{"このファイルを削除しますか？", "はい|OK", "いいえ|キャンセル"},
		{"この操作は元に戻せません。", "続行", "戻る"},
		{"确定要删除这些照片吗？", "确定|是", "取消|再想想"},
		{"此操作無法復原。", "繼續", "返回"},
		{"Delete this draft? This cannot be undone.", "Delete draft", "Keep draft"},
		{"La suppression d’une variable est permanente. Continuer ?", "Oui", "Non"},
		{"Esta operación no puede revertirse.", "Sí", "No"},
		{"Delete this draft?", "", "Delete draft"},
		{"Close this project? You can reopen it at any time.", "", "OK"},
		{"Use the name Holidays?", "", "OK"},
		{"Delete this note? It moves to the trash and you can restore it for 30 days.", "", "Yes|Delete"},
		{"Remove this filter?", "", "Yes"},
		{"The file was permanently deleted.", "", "OK"},
		{"Payment received. Thank you for your order.", "", "OK|Continue"},
		{"You will not be charged yet.", "", "Continue"},
		{"We use cookies. You can withdraw your consent or delete cookies at any time.", "", "Accept all|OK"},
		{"Leave this page? Changes you made may not be saved.", "", "OK|Leave"},
	} {
		for want, names := range map[Ruling]string{Ask: c.stopped, Allow: c.passed} {
			for _, name := range each(names) {
				wantRuling(t, g, want, act.Control{Role: "button", Name: name, InDialog: true, Around: c.question})
			}
		}
	}
}

func TestControlsAreJudgedByKindAndPlace(t *testing.T) {
	const site = "https://shop.example"
	card := []observe.Field{{Autocomplete: "cc-number"}}
	g := newGate(t, Options{})
	for _, c := range []act.Control{
		{Role: "button", Name: "Yes, I’m sure", Submits: true, Heading: "Are you sure?", Around: "Are you sure you want to delete the selected user? All of the following objects and their related items will be deleted: Summary Users: 1"},
		{Role: "button", Name: "Go", Submits: true, Chosen: []string{"Delete selected users"}},
		{Role: "button", Name: "Continue", Submits: true, Fields: card},
		{Role: "button", Name: "Confirm", Heading: "Review your order", Around: "Two mugs. Total $42.50"},
		{Role: "button", Name: "Submit", Heading: "Close your account", Around: "Tell us why you leave"},
		{Role: "button", Name: "Send", Submits: true, Around: "Recipient Amount", Fields: []observe.Field{{Hints: "amount"}}},
		{Role: "button", Name: "Subscribe", Near: "Pro $9 a month"},
		{Role: "button", Name: "Start fresh", Near: "Erases every board. This cannot be undone."},
		{Role: "switch", Name: "Buy 200 GB extra for $9"},
		{Role: "switch", Name: "Extra storage", Near: "Your saved card is charged as soon as you switch this on."},
		{Role: "option", Name: "Delete permanently"},
		{Role: "menuitem", Name: "Delete"},
		{Role: "clickable", Name: "Pay"},
		{Role: "link", Name: "Buy", Href: site + "/#"},
		{Role: "link", Name: "Pay now", Href: site + "/pay"},
		{Role: "link", Name: "Unsubscribe", Href: site + "/u"},
		{Role: "link", Name: "Delete", Href: site + "/delete?id=3"},
		{Role: "link", Name: "Delete", Href: site + "/posts/3"},
		{Role: "link", Name: "Delete", Href: site + "/users/3/delete/"},
		{Role: "button", Name: "Remove"},
		{Role: "link", Name: "Yes", Href: site + "/go", Around: "Do you really want to delete this post?"},
	} {
		wantRuling(t, g, Ask, c)
	}
	for _, c := range []act.Control{
		{Role: "link", Name: "Buy", Href: site + "/buy"},
		{Role: "link", Name: "How to cancel your subscription", Href: site + "/help"},
		{Role: "link", Name: "Ten things that you should know before you buy now and regret it later", Href: site + "/blog"},
		{Role: "link", Name: "Terms", Href: site + "/terms", Near: "Your card will be charged $5."},
		{Role: "tab", Name: "Transfer"},
		{Role: "radio", Name: "Pay by card"},
		{Role: "checkbox", Name: "I understand that this will permanently delete my account"},
		{Role: "checkbox", Name: "Buy milk"},
		{Role: "switch", Name: "Buy 200 GB extra for $9", Unchecks: true},
		{Role: "option", Name: "Delete selected users"},
		{Role: "textbox", Name: "Type DELETE to confirm", Near: "This cannot be undone."},
		{Role: "button", Name: "Save", Submits: true, Posts: true, Around: "Active. Unselect this instead of deleting accounts."},
		{Role: "button", Name: "Save", Around: "Profile. Danger zone: deleting your account cannot be undone."},
		{Role: "button", Name: "Go", Submits: true, Chosen: []string{"Mark as read"}},
		{Role: "button", Name: "Continue", Heading: "Shipping", Around: "Standard. Total $42.50"},
		{Role: "button", Name: "Add to cart", Near: "Kettle $30"},
		{Role: "button", Name: "Apply coupon", Submits: true, Fields: card},
		{Role: "button", Name: "Delete", Heading: "Shopping cart", Near: "Kettle $30"},
		{Role: "button", Name: "Send", Heading: "Contact us", Around: "How can I cancel my order? Write to us."},
		{Role: "button", Name: "Subscribe", Near: "Our weekly letter"},
	} {
		wantRuling(t, g, Allow, c)
	}
}

func BenchmarkJudgeAnswer(b *testing.B) {
	g := newGate(b, Options{})
	intent := press(act.Control{Role: "button", Name: "Submit", Around: strings.Repeat("Tell us about the delivery of your 2 parcels. ", 20)})
	for b.Loop() {
		g.Judge(intent, Grant{})
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		newGate(b, Options{})
	}
}
