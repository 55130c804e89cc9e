"""Words on health, faith, sexuality, politics, family and contact details, in languages other than English."""

from functools import cache

import regex

# "*" stands for any letters, "?" for one and "_" for a space. The lists are model-written.
_WORDS = {
    "ar": """مرض* مريض* أمراض سكري سرطان اكتئاب قلق علاج* دواء أدوية مستشفى طبيب* جراحة إعاقة توحد حامل حمل إدمان
        صحة صحي* أنسولين الله دين ديني* إسلام* اسلام* مسلم* مسيح* يهود* مسجد مساجد كنيس* صلاة صلوات دعاء قرآن رمضان
        صيام حج عمرة حجاب نبي إيمان إلحاد جنس جنسي* مثلي* سياس* انتخاب* حزب أحزاب حكوم* برلمان مظاهر* ابن ابني
        ابنت* ابنة بنت* بنات* أبناء أبنائي أولاد* طفل* أطفال* زوج* زواج طلاق أمي أبي والد* أخي أختي جدي جدتي حفيد*
        عائل* أسرة أسرتي واتساب هاتفي""",
    "de": """*krank* *therap* *diabet* *krebs* *arzt* ärzt* *klinik* *schmerz* *störung depress* angst* autis* adhs
        allergi* behinder* burnout chemo* demenz diagnos* gesundheit* insulin medikament* migräne operation psych*
        reha rollstuhl* schwanger* sucht tumor* *kirche* *gottesdienst* gott gottes glaube glaubens* gebet* beten
        bibel* christ* kathol* evangel* jüd* muslim* moschee* pfarr* religi* schwul* lesb* *sexuell* *sexualität
        *politi* *wahlkampf* wahlen *tagswahl* *partei* *regierung* bundestag* kanzler* demo demos afd cdu csu spd
        fdp grünen feminis* *tochter töchter* *sohn söhne* kind kinder* kindern kita baby* mutter vater papa
        eltern* ehe ehemann ehefrau mann frau freundin bruder brüder* schwester* oma opa enkel* *familie* scheidung
        hochzeit tante onkel telefonnummer handynummer""",
    "es": """enferm* salud cáncer diabet* depresi* ansiedad autis* tdah alergi* médic* medicament* medicaci* terap*
        psic* psiq* quimio* cirugía dolor* migraña* discapaci* embaraz* insulina diagnóstic* adicci* dios fe
        iglesia* misa misas oraci* rezar rosario biblia cristian* católic* judí* musulm* mezquita* parroqui*
        religi* jesús sexo lesbian* polític* eleccion* elección gobierno* voto* votar izquierda* derecha* sindica*
        psoe vox feminis* aborto hij? hij?s niñ* bebé* mamá papá mi_madre padre padres espos* marido mujer novi?
        novi?s pareja herman* abuel* niet* familia* tí? tí?s sobrin* boda divorci* teléfono""",
    "fr": """malad* santé diabèt* diabét* dépressi* anxiété angoisse* autis* tdah allergi* médec* médicament*
        thérap* psy psych* chimio* hôpita* chirurgi* douleur* handicap* grossesse enceinte insuline diagnosti*
        burn_out endométriose dieu foi église* messe messes prière* prier chrétien* catholi* juif* juive* musulman*
        mosquée* paroisse* religi* sexe sexuel* lesbien* homosex* politique* élection* gouvernement* député* manif
        manifs gauche droite syndica* macron féminis* fille filles fils enfant* bébé* maman* papa mère mères père
        pères mari épou* femme copain copine conjoint* frère* sœur* soeur* mamie papi famille* tante oncle neveu*
        nièce* mariage téléphone""",
    "hi": """बीमार* रोग* मधुमेह डायबिटीज* कैंसर अवसाद डिप्रेशन अस्पताल डॉक्टर इलाज दवा* दर्द गर्भ* विकलांग*
        स्वास्थ्य सेहत भगवान ईश्वर अल्लाह धर्म* धार्मिक मंदिर* मस्जिद* गुरुद्वार* चर्च पूजा नमाज* प्रार्थना भजन
        व्रत हिंदू मुस्लिम मुसलमान* सिख ईसाई यौन समलैंगिक* राजनीति* चुनाव* सरकार* भाजपा कांग्रेस मोदी वोट बेटा बेटे
        बेटी बेटियों बच्च* पत्नी पति माँ मां मम्मी पापा पिता* भाई बहन* दादा दादी नाना नानी परिवार* शादी तलाक""",
    "it": """malatti* malat? salute cancro tumor* diabet* depressi* ansia autis* allergi* medic* farmac* terap*
        psic* chemio* ospedal* dolor* disabil* gravidanza incinta insulina dio fede chies? messa preghier* bibbia
        cristian* cattolic* ebre* musulman* moschea parrocchi* religi* sesso *sessual* lesbic* politic* elezion*
        governo voto femminis* figli* bambin* bimb? mamma papà mia_madre padre genitor* marito moglie fidanzat*
        fratell* sorell* nonn* nipot* famigli* zi? matrimonio divorzi* telefono""",
    "ja": """病 症 癌 うつ 鬱 障害 障がい 治療 手術 入院 通院 診断 診察 検査 医 薬 痛 健康 血糖 血圧 妊 出産 生理
        介護 メンタル アレルギー カウンセリング ダイエット 宗教 信仰 教会 礼拝 聖書 祈 神様 仏教 キリスト イスラム
        参拝 学会員 同性 ゲイ レズ セックス セクシ ジェンダー 政治 政権 政府 選挙 投票 党 首相 国会 憲法 娘 息子
        子供 子ども こども 赤ちゃん 育児 子育て 保育園 幼稚園 妻 旦那 主人 夫婦 嫁 彼氏 彼女 母 父 両親 兄 姉 弟 妹
        孫 家族 実家 ママ パパ 結婚 離婚 電話番号 住所""",
    "ko": """*병 병원* *병을 *병이 *병은 *병에 당뇨* 암이 암을 항암* 우울* 불안* 공황* 장애* 치료* 수술* 입원*
        진단* 약을 약이 통증* 건강* 임신* 출산* 다이어트* 교회* 성당* 예배* 기도* 하나님* 하느님* 예수* 성경* 불교*
        기독교* 종교* 신앙* 동성* 게이 게이가 게이는 레즈* 성소수자* 퀴어* 정치* 선거* 대통령* 정부* 국회* 투표*
        민주당* 페미* 딸 딸이 딸은 딸을 딸과 딸아이* 아들* 아이 아이가 아이들* 아이와 아기* 육아* 남편* 아내*
        와이프* 엄마* 아빠* 어머니* 아버지* 부모* 언니* 오빠* 누나* 동생* 할머니* 할아버지* 가족* 결혼* 이혼* 남친*
        여친* 전화번호* 카톡*""",
    "nl": """*ziek* *kanker* *therap* gezondheid* depressi* angst* autis* allergi* dokter* huisarts* medicijn* pijn
        zwanger* handicap* god *kerk* geloof gebed* bidden bijbel* christ* katholi* joods* moslim* moskee* religi*
        *seks* homo lesbi* politiek* *verkiezing* regering* kabinet pvv vvd dochter* zoon* kind kinderen moeder*
        vader* papa ouders man vrouw vriendin broer* zus zusje oma opa kleinkind* gezin* familie* huwelijk*
        scheiding""",
    "pl": """chor* zdrowi* rak raka nowotw* cukrzyc* depresj* autyz* alergi* lekarz* leki leków terapi* szpital*
        ból* ciąż* niepełnospraw* bóg boga wiar? kości?ł* kościel* msz? modlitw* bibli* katoli* chrześcija* żyd*
        muzułma* parafi* religi* seks* gej* lesbij* polity* wybor* rząd* sejm* pis aborcj* cór* syn syna synem
        syn?k* dzieck* dzieci* mam? tat? matk* ojc* ojciec rodzi* mąż męż* żon* brat brata siostr* babci* dziad*
        wnu* ślub* rozw?d*""",
    "pt": """doen* saúde câncer cancro diabet* depress* ansiedade autis* tdah alergi* médic* remédio* medicament*
        terap* psic* psiq* quimio* cirurgia* dor dores deficiência* gravidez grávida insulina deus fé igreja* missa
        missas culto oraç* rezar bíblia crist* católic* evangélic* jude* muçulman* paróquia* religi* sexo lésbic*
        polític* eleiç* governo* voto* esquerda direita lula bolsonaro feminis* aborto filh* criança* bebê* bebé*
        mãe mães mamãe pai pais papai espos* marido mulher namorad* irmã* avó* avô* net? net?s família* ti?
        sobrinh* casamento divórcio telefone""",
    "ru": """болезн* болен больн* болею боль боли здоровь* рак рака онколог* диабет* депресси* тревож* аутиз* сдвг
        аллерги* врач* лекарств* таблетк* лечени* *терап* псих* операци* инвалид* беремен* роды инсулин* диагноз*
        бог бога богу господ? вера веру веры церк* храм* молитв* библи* христиан* православ* ислам* мусульман*
        мечет* иуд* религи* секс* *сексуал* гей геи лесби* лгбт полити* выборы выбор?х выборов правительств*
        президент* парти? путин* митинг* оппозици* войн* фемини* доч* сын* дети детей детьми детям ребен* малыш*
        мам? мамой пап? папой мать матери отец отц* родител* муж мужа мужем мужу жена жен? женой брат брата братом
        сестр* бабушк* дедушк* внук* внуч* семь? семьей свадьб* развод* телефон""",
    "th": """โรค ป่วย เบาหวาน มะเร็ง ซึมเศร้า พยาบาล หมอบอก หาหมอ คุณหมอ กินยา รับยา ผ่าตัด สุขภาพ ตั้งครรภ์ พิการ
        ศาสนา ทำบุญ ไปวัด ที่วัด สวดมนต์ พระ ธรรมะ พุทธ โบสถ์ มัสยิด อิสลาม คริสต์ เกย์ เลสเบี้ยน ทางเพศ การเมือง
        เลือกตั้ง รัฐบาล พรรค ประท้วง ลูกสาว ลูกชาย เลี้ยงลูก สามี ภรรยา แฟน คุณแม่ คุณพ่อ พ่อแม่ พี่ชาย พี่สาว
        น้องชาย น้องสาว หลาน ครอบครัว แต่งงาน หย่า เบอร์โทร""",
    "zh": """病 症 癌 瘤 炎症 抑郁 抑鬱 焦虑 焦慮 医 醫 药 藥 治疗 治療 化疗 手术 手術 诊 診 体检 复查 健康 血糖
        血压 胰岛素 过敏 過敏 失眠 疼痛 孕 产后 月子 月经 乳腺 残疾 心理 自闭 减肥 減肥 减脂 康复 宗教 信仰 教堂
        教会 教會 基督 耶稣 耶穌 上帝 圣经 聖經 祷告 禱告 佛教 佛法 拜佛 念佛 菩萨 道教 伊斯兰 穆斯林 清真 同性
        出柜 跨性别 性取向 性生活 拉拉 政治 政府 政策 大选 大選 选举 選舉 投票 党 黨 总统 總統 川普 特朗普 拜登
        习近平 女权 移民 绿卡 女儿 女兒 闺女 儿子 兒子 孩子 小孩 娃 宝宝 寶寶 婴 育儿 亲子 親子 幼儿园 老公 老婆
        丈夫 妻 男友 女友 男朋友 女朋友 妈 媽 爸 母亲 父亲 父母 家长 婆婆 公公 爷爷 奶奶 姥 外婆 哥哥 姐姐 弟弟
        妹妹 孙子 孙女 家人 家庭 婚 微信 私信 加v vx 电话 電話 手机号 邮箱 地址""",
}
_WRITTEN_WITHOUT_SPACES = ("ja", "th", "zh")
# Yeast, students, a cabbage and spices, which hold a listed character.
_HARMLESS = "酵母|学生党|上班党|娃娃菜|山药|薬味"
# Arabic joins "and", "in" and "the" to the next word.
_PREFIXES = {"ar": "[وف]?(?:[بك]?ال|لل|[بل])?"}


def has_private_list(language: str) -> bool:
    return language in _WORDS


@cache
def private_pattern(language: str) -> regex.Pattern[str]:
    """It finds the listed words in lower-case text, and nothing in a language that has no list."""
    listed = _WORDS.get(language, "(?!)")
    if language in _WORDS:
        listed = "|".join(listed.split()).replace("*", r"\w*").replace("?", r"\w").replace("_", "[ -]")
    if language in _WRITTEN_WITHOUT_SPACES:
        return regex.compile(f"(?:{_HARMLESS})(*SKIP)(*FAIL)|{listed}")
    return regex.compile(rf"\b{_PREFIXES.get(language, '')}({listed})\b")
